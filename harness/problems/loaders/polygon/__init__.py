"""Polygon packages, as their problem.xml describes them."""
