"""The tasks of lesson 12, in the order in which it sets them."""

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import PLSRegression

from pcacourse.checking.vocabulary import Mistake, OneOf, Value
from pcalib import load, pcr

from .. import common

everything = load("schools").select_dtypes("number")
known = everything[everything.filter(like="parents_").sum(axis=1) > 0].dropna()
schools = known.sample(frac=1, random_state=0)
train, pool, held_out = schools.iloc[:25], schools.iloc[:1000], schools.iloc[1000:]
model = pcr(train, "api", scale=True, k=2)
variances = model.pca.variances
ratio = variances["PC1"] / variances["PC11"]
mean_api, at_the_means = train["api"].mean(), model.pca.center @ model.coefficients

STILL_A_VARIANCE = Mistake(
    "variance_for_standard_error",
    "That is the ratio of the two slopes' variances. A standard error is the square root of a "
    "variance.",
)
UPSIDE_DOWN = Mistake(
    "ratio_upside_down",
    "That makes PC11's slope the surer one. A slope's variance goes with 1 / λ, so the smaller "
    "component has the larger error.",
)
STILL_PC2 = Mistake("example_unchanged", "That is still about PC2. The task asks about PC11.")
MEAN_ALONE = common.WRONG_CONSTANT.saying(
    "That is the mean `api`, which is the intercept for centred predictors. The raw ones are not "
    "centred: see what `row @ per_unit` already gives the average school.",
    "12_prediction",
)
MEANS_ADDED = Mistake(
    "means_added",
    "Check the sign. The average school gets `pca.center @ per_unit + intercept`, and that must "
    "equal the mean `api`.",
)
RESPONSE_LEFT_OUT = Mistake(
    "mean_response_left_out",
    "With this intercept the average school is predicted to score 0. It should get the mean `api`.",
)
TERMS_NOT_ADDED = Mistake(
    "terms_not_added",
    "That is a number for each predictor. `*` only multiplies, and `@` also adds up.",
)
TRAINING_ROWS = common.TRAINING_ROWS.saying(
    "That is the error on the 25 schools that were fitted. Predict the schools of `held_out`."
)
WRONG_ROWS = Mistake(
    "fitted_to_other_rows", "That model was fitted to `pool` or `held_out`. Fit it to `train`."
)
RESPONSE_AS_PREDICTOR = Mistake(
    "response_among_predictors",
    "`api` was among the predictors, so the model was given the answer. Drop that column.",
)
WRONG_RESPONSE = Mistake(
    "wrong_response", "That still predicts `qualified_teachers`. The response is now `api`."
)
WRONG_K = Mistake(
    "wrong_number_of_directions",
    "That is PLS with one direction or six. After the loop above, `k` is 6: ask for two.",
)
PCR_FOR_PLS = Mistake("pcr_for_pls", "That is the error of PCR with two components.")


def rmse(misses: pd.Series) -> float:
    return float(np.sqrt((misses**2).mean()))


def pls_error(
    fitted: pd.DataFrame = train,
    tested: pd.DataFrame = held_out,
    response: str = "api",
    k: int = 2,
    leak: bool = False,
) -> float:
    predictors = fitted.columns if leak else fitted.columns.drop(response)
    pls = PLSRegression(k).fit(fitted[predictors], fitted[response])
    return rmse(tested[response] - pls.predict(tested[predictors]))


QUESTIONS = [
    Value(
        "shakier",
        right=np.sqrt(ratio),
        mistakes={
            STILL_A_VARIANCE: ratio,
            UPSIDE_DOWN: OneOf(1 / np.sqrt(ratio), 1 / ratio),
            STILL_PC2: OneOf(
                *((variances["PC1"] / variances["PC2"]) ** power for power in (1, 0.5))
            ),
        },
        hints=[
            "Two things change: the component, and variance to standard error.",
            "Put PC11 in place of PC2, and take the square root of the ratio.",
        ],
        remark="That is where the absurd slopes for the parents came from.",
    ),
    Value(
        "intercept",
        right=model.intercept,
        mistakes={
            MEAN_ALONE: mean_api,
            MEANS_ADDED: OneOf(mean_api + at_the_means, at_the_means - mean_api),
            RESPONSE_LEFT_OUT: -at_the_means,
            TERMS_NOT_ADDED: mean_api - model.pca.center * model.coefficients,
        },
        hints=[
            "The average school's predictors are in `pca.center`. Put them into the formula.",
            'Solve `pca.center @ per_unit + intercept = train["api"].mean()` for the intercept.',
        ],
        remark="The whole model is now eleven coefficients and this number, with no PCA to run.",
    ),
    Value(
        "pls_error",
        right=pls_error(),
        mistakes={
            TRAINING_ROWS: pls_error(tested=train),
            WRONG_ROWS: OneOf(pls_error(fitted=pool), pls_error(fitted=held_out)),
            RESPONSE_AS_PREDICTOR: pls_error(leak=True),
            WRONG_RESPONSE: pls_error(response="qualified_teachers"),
            WRONG_K: OneOf(pls_error(k=1), pls_error(k=6)),
            PCR_FOR_PLS: rmse(held_out["api"] - model.predict(held_out)),
            common.NO_ROOT: pls_error() ** 2,
        },
        hints=[
            "Fit to `train`, predict `held_out`, and give the result to `rmse`.",
            'The predictors are `train.drop(columns="api")`. Drop that column from `held_out` too.',
        ],
        remark="One sample cannot rank the methods. The box below has the mean of all 40.",
    ),
]
