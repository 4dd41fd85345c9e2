"""Small random edits of the product, and whether the audits and tests notice each one."""
