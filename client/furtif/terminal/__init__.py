"""The terminal client. It draws the view and offers the legal actions; it holds no rules."""
