"""Every technical term, explained once. Help texts and the report's glossary come from here."""

GLOSSARY = {
    "Outcome": "The column that the model predicts or explains.",
    "Predictor": "A column that the model uses to predict the outcome.",
    "Event": "Of an outcome's two values, the one whose chance is modelled.",
    "Level": "One of the values of a category, such as “female” or “2nd class”.",
    "Reference": "The level that the others are compared with. It changes no prediction.",
    "Logistic regression": "A model that turns the predictors into a probability between 0 and 1.",
    "Linear regression": "A model that adds the predictors up along a straight line.",
    "Held out": "Judged on rows that the model did not learn from. The rows are split into five "
    "folds, and each fold is predicted by a model fitted on the other four (cross-validation).",
    "In sample": "Judged on the same rows that the model learned from, which flatters it.",
    "Percentage points": "The plain difference of two chances: from 20% to 30% is 10 points.",
    "95% interval": "The range of values that the data are compatible with. Ranges made this way "
    "hold the true value 95 times in 100.",
    "Odds": "The chance that something happens divided by the chance that it does not.",
    "Log-odds": "The logarithm of the odds: the scale on which logistic regression is a "
    "straight line.",
    "Odds ratio": "How many times larger the odds are (the chance of it happening divided by the "
    "chance of it not), with the other predictors held equal. Above 1 is more likely, "
    "below 1 less. "
    "It is not a ratio of chances.",
    "Unadjusted": "The same figure with this predictor alone in the model.",
    "Coefficient": "The change in the log-odds, or in a numeric outcome, for one unit more or "
    "against the reference level, with the other predictors held equal.",
    "Standard error": "How much an estimate would vary from one sample of rows to the next.",
    "p-value": "How often chance alone would give a result this strong if there were no link. "
    "Under 0.05 is usually called significant. A large one does not show that there is no link.",
    "AUC": "How often the model ranks a row with the event above one without it: 0.5 is guessing "
    "and 1 is perfect. With several classes, the mean of each against the rest.",
    "Accuracy": "The share of rows whose class is predicted right. Compare it with always naming "
    "the commonest class.",
    "Log loss": "A penalty for each prediction that grows the more confidently wrong it is. "
    "Lower is better.",
    "Brier score": "The mean squared gap between the predicted chance and what happened (0 or 1). "
    "Lower is better.",
    "MSE": "The mean of the squared prediction errors. Lower is better.",
    "RMSE": "The typical size of a prediction error, with large errors counting extra. "
    "Lower is better.",
    "MAE": "The average size of a prediction error. Lower is better.",
    "R²": "The share of the outcome's variation that the model accounts for: 0 is no better than "
    "the average, and 1 is perfect.",
    "Threshold": "The predicted chance from which a row is flagged as the event.",
    "Precision": "Of the rows flagged, the share that really have the event.",
    "Recall": "Of the rows with the event, the share that are flagged. Also called sensitivity.",
    "Specificity": "Of the rows without the event, the share that are left unflagged.",
    "F1": "One figure that is high only if both precision and recall are.",
    "Likeliest tenth": "Of the tenth of unseen rows that the model ranks highest, the share that "
    "really have the event.",
    "Lift": "How many times more common the event is among the flagged rows than among all rows.",
    "Calibration": "Whether predicted chances come true as often as they say.",
    "Calibration slope": "1 is ideal. Below 1 the predictions are too extreme; above 1, too timid.",
    "Calibration intercept": "0 is ideal. Below 0 the predictions are too high on the whole.",
    "L2 penalty": "Pulls the coefficients towards zero (ridge), which steadies a model with many "
    "predictors or few rows. Its strength is λ. Numbers are standardised first, so units "
    "do not matter.",
    "Separation": "Some predictors settle the outcome outright for some rows, so that the usual "
    "estimate would be infinite.",
    "Firth's method": "A small correction to the fit that keeps estimates finite under separation.",
    "Maximum likelihood": "The usual fit: the coefficients under which the observed outcomes "
    "are likeliest.",
    "Leakage": "A predictor holds information that would not be known when the "
    "prediction is needed.",
    "VIF": "How many times less certain a coefficient is (in variance) because its predictor "
    "overlaps with the others. 1 is no overlap.",
    "Bend": "Lets a number's link with the outcome curve instead of running straight (a "
    "natural spline).",
    "Interaction": "Lets the effect of one predictor differ with the value of another.",
    "Likelihood-ratio test": "Whether the model fits clearly worse without a predictor.",
    "χ²": "The test's statistic: the larger it is, the stronger the evidence.",
    "df": "Degrees of freedom: the number of coefficients that are tested together.",
    "Log-likelihood": "How probable the model makes the observed outcomes, on a log scale. "
    "Higher is better.",
    "Deviance": "Minus twice the log-likelihood, which SPSS calls −2LL. Lower is better.",
    "AIC": "Fit with a charge for each coefficient, to compare models of the same rows. "
    "Lower is better.",
    "BIC": "Like AIC, with a heavier charge for each coefficient. Lower is better.",
    "McFadden's R²": "The share of the no-predictor deviance that the model removes. "
    "From 0.2 it counts as a good fit.",
    "Nagelkerke's R²": "A measure of fit from 0 to 1, made to resemble R². SPSS reports it.",
    "Residual": "What happened minus what was predicted.",
    "Solver": "The method that searches for the best coefficients. All reach the same answer; "
    "Newton's method is the fastest.",
    "Cost": "The average penalty for the model's errors, which the solver makes as "
    "small as it can.",
    "Step size": "How far gradient descent moves at each step. Too small crawls; too "
    "large overshoots.",
    "Row count": "A column that says how many identical cases each row stands for.",
    "Subject": "A column that says which rows belong to the same person or unit.",
}
