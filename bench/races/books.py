import importlib

PRICES = importlib.import_module("catalog").load("prices")
