"""BLEU, slot errors, variety and word error rate."""
