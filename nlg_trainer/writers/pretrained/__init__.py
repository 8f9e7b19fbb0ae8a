"""A small pretrained language model, which learns a voice from its prompt and an adapter."""
