"""A grammar of plain English. The generator's own joins have to fit it; a designer's need not."""
