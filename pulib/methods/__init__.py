"""The estimators, a file for each paper or family. ``pulib`` exports them."""
