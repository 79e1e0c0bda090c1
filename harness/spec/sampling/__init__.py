"""Samplers: from the values that are wished for a column, to valid ones that are near them.

A style, a design, a parent input or a shrinking pass supplies the wishes. demands.py sorts a name's
rules by the sampler that meets them, and fitting.py runs those in turn. Each sampler takes linear
time, and keeps what the earlier ones have achieved. joint.py draws several names at once.
"""
