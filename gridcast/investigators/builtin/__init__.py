"""The built-in investigators. Each file is one, named as the file is, with hyphens.

The first line of its docstring describes it in the report.
"""
