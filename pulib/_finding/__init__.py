"""From the reader's own documents to a ranked list and a checked estimate."""
