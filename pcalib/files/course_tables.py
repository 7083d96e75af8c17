"""The tables that come with the course."""

from functools import cache
from importlib.resources import as_file, files

import pandas as pd

# A column of unique names becomes the index.
ROW_NAMES = {
    "eurojob": "country",
    "hitters": "player",
    "protein": "country",
    "usda_fndds": "description",
    "usda_nutrients": "nutrient",
    "usda_sr28": "description",
}

# Written with digits, but codes for classes: nobody should average them.
CODES = ("cultivar", "digit", "district", "year", "Sample Number", "grade", "moisture")

# Left to itself, pandas would drop leading zeros, and write grade 7 as 7.0 because of a gap.
TYPES = {"ndb_number": "str", "grade": "Int64"}

FOOD_GROUPS = {
    "American Indian/Alaska Native Foods": "Native foods",
    "Baby Foods": "Baby foods",
    "Baked Products": "Baked goods",
    "Beef Products": "Beef",
    "Beverages": "Drinks",
    "Breakfast Cereals": "Breakfast cereals",
    "Cereal Grains and Pasta": "Grains",
    "Dairy and Egg Products": "Dairy and eggs",
    "Fast Foods": "Fast food",
    "Fats and Oils": "Fats and oils",
    "Finfish and Shellfish Products": "Fish",
    "Fruits and Fruit Juices": "Fruit",
    "Lamb, Veal, and Game Products": "Lamb and game",
    "Legumes and Legume Products": "Legumes",
    "Meals, Entrees, and Side Dishes": "Ready meals",
    "Nut and Seed Products": "Nuts and seeds",
    "Pork Products": "Pork",
    "Poultry Products": "Poultry",
    "Restaurant Foods": "Restaurant food",
    "Sausages and Luncheon Meats": "Sausages",
    "Snacks": "Snacks",
    "Soups, Sauces, and Gravies": "Soups and sauces",
    "Spices and Herbs": "Spices",
    "Sweets": "Sweets",
    "Vegetables and Vegetable Products": "Vegetables",
}
FOOD_GROUP_NUTRIENTS = [
    "water",
    "protein",
    "fat",
    "carbohydrates",
    "fiber",
    "cholesterol",
    "magnesium",
    "zinc",
]


def load(name: str) -> pd.DataFrame:
    """Return a fresh copy of one of the course's tables.

    Unique names, such as countries, are the index; other tables number their rows from 1.
    Columns that hold classes are categorical, so `fit` leaves them out of the analysis.

    >>> wine = load("wine")
    >>> wine.shape
    (178, 14)
    >>> float(wine.loc[122, "flavanoids"])
    5.08
    """
    return _read(name).copy()


@cache
def _read(name: str) -> pd.DataFrame:
    if name == "food_groups":
        return _food_groups()
    stored = {
        file.name.partition(".")[0]: file
        for file in files("pcalib.datasets").iterdir()
        if file.name.endswith((".csv", ".csv.gz"))
    }
    if name not in stored:
        names = ", ".join(sorted([*stored, "food_groups"]))
        raise ValueError(
            f"The course has no table called {name!r}. Its tables are: {names}. "
            "For a file of your own, use read_table."
        )
    with as_file(stored[name]) as path:
        table = pd.read_csv(path, index_col=ROW_NAMES.get(name), dtype=TYPES)
    if name not in ROW_NAMES:
        table.index = pd.RangeIndex(1, len(table) + 1, name="row")
    for column in [*table.select_dtypes(exclude="number"), *table.columns.intersection(CODES)]:
        table[column] = table[column].astype("category")
    # Gather the columns into blocks: one apiece makes a table of 6,830 genes slow to use.
    return table.copy()


def _food_groups() -> pd.DataFrame:
    """Average each nutrient over the foods of each SR28 category that report it."""
    foods = load("usda_sr28")
    group = foods["category"].astype(str).map(FOOD_GROUPS).rename("food_group")
    return foods.groupby(group)[FOOD_GROUP_NUTRIENTS].mean().round(2)
