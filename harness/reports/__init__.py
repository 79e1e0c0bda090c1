"""Results as terminal text, JSON, HTML, CSV and Gradescope's format."""
