# Writes reference.json: the course's analyses, computed by R as an independent check of pcalib.
# Run from this folder: Rscript make_reference.R
# Needs Debian's r-cran-{jsonlite,leaps,factominer,pls}.
suppressMessages({library(jsonlite); library(leaps); library(FactoMineR); library(pls)})
read <- function(name) read.csv(file.path("..", "..", "datasets", name))
first <- function(m, k) unname(unclass(as.matrix(m))[, seq_len(min(k, ncol(m))), drop = FALSE])

summarise <- function(x, about, center = TRUE, scale = FALSE, k = 5) {
  fit <- prcomp(x, center = center, scale. = scale)
  out <- list(about = about, n = nrow(x), sdev = head(fit$sdev, 20),
              proportion = head(fit$sdev^2 / sum(fit$sdev^2), 20), first_scores = first(fit$x[1:3, ], k))
  if (ncol(x) <= 60) out <- c(out, list(variables = colnames(x), loadings = first(fit$rotation, k)))
  out
}

wine <- read("wine.csv")[-122, -1]
eurojob <- read("eurojob.csv")[, -1]
protein <- read("protein.csv")[, -1]
turtles <- log(subset(read("turtles.csv"), sex == "female")[, -1])
penguins <- na.omit(read("penguins.csv")[, 3:6])
hitters <- subset(read("hitters.csv"), !is.na(salary), -c(player, salary))
hitters <- transform(hitters, league = +(league == "N"), division = +(division == "W"), new_league = +(new_league == "N"))
major <- c("sodium", "potassium", "calcium", "phosphorus", "magnesium", "choline")
minerals <- read("usda_fndds.csv.gz")[, major]
schools <- na.omit(read("schools.csv")[, -(1:3)])
gasoline <- read("gasoline.csv")
sds <- function(x) apply(x, 2, sd)

out <- list(
  wine = summarise(wine, "without row 122 and cultivar; centred, scaled", scale = TRUE),
  eurojob = summarise(eurojob, "centred, scaled", scale = TRUE),
  protein_covariance = summarise(protein, "centred"),
  protein_correlation = summarise(protein, "centred, scaled", scale = TRUE),
  turtles = summarise(turtles, "females, log, centred"),
  turtles_without_outlier = summarise(turtles[-10, ], "females but the 10th, log, centred"),
  penguins = summarise(penguins, "four measurements, complete rows; centred, scaled", scale = TRUE),
  hitters = summarise(hitters, "rows with a salary, without salary; N and W coded 1; centred, scaled", scale = TRUE),
  minerals = summarise(minerals, "FNDDS; uncentred, divided by the ordinary SD", FALSE, sds(minerals)),
  minerals_log = summarise(log1p(minerals), "FNDDS; log(x+1), uncentred, divided by the ordinary SD", FALSE, sds(log1p(minerals))),
  schools = summarise(schools, "12 measures, complete rows; centred, scaled", scale = TRUE),
  digits = summarise(read("digits.csv")[, -1], "pixels; centred"),
  nci60 = summarise(read("nci60.csv.gz")[, -1], "genes; centred, scaled", scale = TRUE)
)

new_wine <- setNames(data.frame(t(c(12, 4, 3, 25, 100, 2, 1, 0.4, 2, 4, 1, 2, 600))), names(wine))
out$wine_new_row <- list(
  about = "scores of one new wine; signs follow each fit's own loadings", row = unlist(new_wine, use.names = FALSE),
  divisor_n_minus_1 = predict(prcomp(wine, scale. = TRUE), new_wine)[1:5],
  divisor_n = predict(princomp(wine, cor = TRUE), new_wine)[1:5])

fm <- PCA(protein, ncp = 3, graph = FALSE)
out$protein_quality <- list(
  about = "FactoMineR::PCA, scaled, 3 components; contributions in percent",
  correlations = first(fm$var$cor, 3), variable_contributions = first(fm$var$contrib, 3), row_cos2 = first(fm$ind$cos2, 3))

out$wine_varimax <- list(
  about = "stats::varimax (Kaiser normalised, eps 1e-12) of the first 3 columns of variable-component correlations",
  rotated = first(varimax(cor(wine, prcomp(wine, scale. = TRUE)$x[, 1:3]), eps = 1e-12)$loadings, 3))

scores <- prcomp(hitters, scale. = TRUE)$x
out$hitters_stepwise <- list(about = "leaps::regsubsets, forward; first 5 steps", components = lapply(1:6, function(j) {
  path <- summary(regsubsets(as.matrix(hitters), scores[, j], method = "forward", nvmax = 5))
  chosen <- path$which[, -1]
  list(order = names(sort(-colSums(chosen)))[1:5], r2 = path$rsq, adjusted_r2 = path$adjr2)
}))

axes <- eigen(cov.wt(schools[-12], wt = schools$enrolment, cor = TRUE)$cor)
out$schools_weighted <- list(
  about = "complete rows, the 11 other measures weighted by enrolment; stats::cov.wt's weighted correlation matrix",
  variables = names(schools)[-12], eigenvalues = axes$values, loadings = first(axes$vectors, 3))

spectra <- as.matrix(gasoline[, -1])
model <- pcr(gasoline$octane ~ spectra, ncomp = 10, validation = "LOO")
out$gasoline_pcr <- list(
  about = "pls::pcr, centred, unscaled; leave-one-out RMSE with 1 to 10 components",
  rmse = unname(sqrt(model$validation$PRESS[1, ] / nrow(spectra))))

write_json(out, "reference.json", digits = I(12), auto_unbox = TRUE, pretty = TRUE)
