"""Which sources would do harm, judged by their labels."""
