"""`method="auto"`: gate the sources, backtest learners on them, and blend."""
