"""Imports in a template what driver.py will test in a copy of it."""

import contextlib
import importlib
import sys

driver = importlib.import_module("driver")
vars(driver)["MODULE"] = module = sys.argv[1]
arguments, sys.argv = sys.argv, sys.argv[:1]
with contextlib.suppress(Exception):  # the driver will report it
    driver.level_the_field()
    importlib.import_module("test." + module)
sys.argv = arguments
