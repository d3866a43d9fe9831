"""Runs each recipe of the manual in C++, and compares it with the NumPy beside it."""

import re
import unittest

from building import ROOT
from side_by_side import differences


class Recipes(unittest.TestCase):
    def test_each_equals_numpy(self):
        page = (ROOT / "docs" / "recipes.md").read_text()
        recipes = re.findall(
            r"^## (.*?)\n.*?```python\n(.*?)```.*?```cpp\n(.*?)```", page, re.S | re.M
        )
        self.assertEqual(len(recipes), page.count("```cpp"))
        self.assertEqual(differences("recipes", recipes), [])
