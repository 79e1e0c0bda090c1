"""Where inputs come from, and what validates and answers them."""
