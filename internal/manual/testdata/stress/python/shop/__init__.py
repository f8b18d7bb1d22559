"""A package whose modules can be imported in any order."""
