"""Learners: each fits on some sources and predicts the rows of others."""
