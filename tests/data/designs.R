# Writes the tables of the study designs, and what R gives for them. Run it in this folder.
suppressMessages({library(ordinal); library(survey); library(survival); library(jsonlite)})
options(survey.lonely.psu = "adjust")
saved <- function(rows, name) { write.csv(rows, paste0(name, ".csv"), row.names = FALSE); rows }
columns <- function(fit, ...) unname(coef(summary(fit, ...)))
values <- list()

wine <- saved(ordinal::wine[c("rating", "temp", "contact")], "wine")
fit <- clm(rating ~ temp + contact, data = wine, control = list(gradTol = 1e-10))
score <- as.numeric(model.matrix(~ temp + contact, wine)[, -1] %*% fit$beta)
values$wine <- list(
  table = columns(fit), log_likelihood = fit$logLik, aic = AIC(fit),
  lr = drop1(fit, test = "Chisq")$LRT[-1], chances = unname(predict(fit, wine[1:5, -1])$fit),
  concordance = concordance(as.integer(wine$rating) ~ score)$concordance)

infert <- saved(datasets::infert[c("case", "spontaneous", "induced", "education", "stratum")], "infertility")
fit <- clogit(case ~ spontaneous + induced + strata(stratum), infert, method = "exact")
values$infertility <- list(
  table = columns(fit)[, c(1, 3)], log_likelihood = fit$loglik[2], aic = AIC(fit),
  lr = 2 * diff(fit$loglik), concordance = unname(fit$concordance["concordance"]))
# The same women in six large sets, each with many cases.
fit <- clogit(case ~ spontaneous + induced + strata(stratum %% 6), infert, method = "exact")
values$large_sets <- list(table = columns(fit)[, c(1, 3)], log_likelihood = fit$loglik[2])

menarche <- saved(MASS::menarche, "menarche")
fit <- glm(cbind(Menarche, Total - Menarche) ~ Age, binomial, menarche, epsilon = 1e-12)
values$menarche <- list(table = columns(fit), pearson = sum(residuals(fit, "pearson")^2))

# Schools sampled by district. The strata are made up, and the last holds a single district.
data(api)
schools <- with(apiclus2, data.frame(
  met = sch.wide, score = api00, band = findInterval(api00, c(600, 750)) + 1, ell, meals, mobility, stype,
  pw, region = ifelse(dnum == max(dnum), 4, dnum %% 3), district = dnum))
schools$meals[seq(5, 126, 15)] <- NA
schools <- saved(schools, "schools")
design <- svydesign(~district, strata = ~region, weights = ~pw, data = schools)
t_table <- function(fit) columns(fit, df.resid = degf(design))
binary <- function(design) svyglm(I(met == "Yes") ~ ell + meals, design, family = quasibinomial, epsilon = 1e-12)
ordered <- svyolr(ordered(band) ~ I(ell / 10) + I(mobility / 10), design, control = list(reltol = 1e-14))
by_type <- svyglm(score ~ ell + stype, design)
values$schools <- list(
  df = degf(design), binary = t_table(binary(design)), numeric = t_table(by_type),
  subgroup = t_table(binary(subset(design, ell < 30 | region == 4))),
  type_p = as.numeric(regTermTest(by_type, ~stype, df = degf(design))$p),
  ordered = unname(cbind(coef(ordered), SE(ordered))),
  mean_score = unname(c(coef(svymean(~score, design)), SE(svymean(~score, design)))))
write_json(values, "design_values.json", digits = 12, auto_unbox = TRUE)
