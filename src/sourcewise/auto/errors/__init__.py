"""What the backtest's errors teach: where a row's label will lie, and how to learn from a few."""
