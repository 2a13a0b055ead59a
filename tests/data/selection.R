# Writes what R gives for the L1 penalty and for backward selection. Run it in this folder.
suppressMessages({library(glmnet); library(MASS); library(nnet); library(jsonlite)})
read <- function(name) read.csv(paste0(name, ".csv"), stringsAsFactors = TRUE)
# A row's predictions under the penalty `l1`, which is glmnet's lambda times the number of cases.
lasso <- function(terms, rows, y, l1, cases = nrow(rows), ...) {
  x <- model.matrix(terms, rows)[, -1]
  fit <- glmnet(x, y, lambda = l1 / cases * 2^(5:0), thresh = 1e-20, maxit = 1e7, ...)
  last <- function(beta) as.matrix(beta)[, 6]
  beta <- if (is.list(fit$beta)) last(fit$beta[[1]]) else last(fit$beta)
  list(l1 = l1, kept = I(colnames(x)[beta != 0]),
       predictions = unname(drop(predict(fit, x[1:8, ], s = l1 / cases, type = "response"))))
}
births <- read("birth_weight"); women <- read("women_labour"); schools <- na.omit(read("schools"))
admissions <- read("admissions_counts")
admissions$a <- 1 * (admissions$Dept == "A"); admissions$f <- 1 * (admissions$Dept == "F")
survey <- ~ ell + meals + mobility
values <- list(l1 = list(
  binary = lasso(~ age + lwt + smoke + ptl + ht + ui + ftv, births, births$low, 8, family = "binomial"),
  numeric = lasso(~ age + smoke + ptl + ht + ui + ftv, births, births$lwt, 500),
  classes = lasso(~ hincome + children, women, women$partic, 5, family = "multinomial",
                  type.multinomial = "grouped"),
  counts = lasso(~ Gender + a + f, admissions, admissions$Admit, 150, sum(admissions$Freq),
                 family = "binomial", weights = admissions$Freq),
  survey = lasso(survey, schools, schools$met, 2, family = "binomial", weights = schools$pw)
))

steps <- function(fit) {
  path <- stepAIC(fit, direction = "backward", trace = 0)$anova
  list(dropped = I(sub("- ", "", path$Step[-1])), changes = I(diff(path$AIC)))
}
births$race <- factor(births$race)
values$backward <- list(
  binary = steps(glm(low ~ ., binomial, births)),
  interactions = steps(glm(low ~ . + age:ftv + lwt:smoke, binomial, births)),
  numeric = steps(lm(lwt ~ ., births)),
  classes = steps(multinom(partic ~ ., women, trace = FALSE, reltol = 1e-14)),
  ordered = steps(polr(factor(band) ~ ell + meals + mobility + stype + pw, schools,
                       control = list(reltol = 1e-14)))
)
write_json(values, "selection_values.json", digits = 10, auto_unbox = TRUE)
