//! Weighted least squares, with a level of its own for each group of observations.
//!
//! The covariances are White's, so they hold also where the noise is not the same everywhere.

/// Keeps a term that never varies from making the equations singular. Its coefficient is then 0, and very unsure.
const RIDGE: f64 = 1e-7;
/// A residual counts for at least this share of the results' spread, since less is only rounding.
const MIN_RESIDUAL: f64 = 1e-5;
/// With fewer observations to spare than this, the residuals say too little of the noise.
const MIN_FREEDOM: usize = 10;

type Matrix = Vec<Vec<f64>>;

/// A result, and the value of each term where it was measured.
#[derive(Clone, Debug)]
pub struct Observation {
    /// The terms, which should be of about size 1.
    pub terms: Vec<f64>,
    /// The result.
    pub result: f64,
}

/// Observations that are compared only with each other.
#[derive(Clone, Debug)]
pub struct Group {
    /// How much each of them counts.
    pub weight: f64,
    /// The observations.
    pub observations: Vec<Observation>,
}

/// The coefficients that fit some observations best.
pub struct Regression {
    /// One for each term.
    pub coefficients: Vec<f64>,
    /// Lower triangular. Times its transpose, it is the sum of the terms' products.
    factor: Matrix,
    /// The lower half of that sum, with each observation's part weighted by its squared residual.
    scatter: Matrix,
    freedom: f64,
}

impl Regression {
    /// `None` if there are too few observations, or if no group's results differ.
    pub fn fit(groups: Vec<Group>) -> Option<Self> {
        let groups: Vec<Group> = groups.into_iter().filter(|group| group.observations.len() > 1).collect();
        let has_spread =
            |group: &Group| group.observations.windows(2).any(|pair| pair[0].result != pair[1].result);
        let size = groups.iter().find(|group| has_spread(group))?.observations[0].terms.len();
        let count = groups.iter().map(|group| group.observations.len()).sum::<usize>();
        let freedom =
            count.checked_sub(groups.len() + size).filter(|&freedom| freedom >= MIN_FREEDOM)? as f64;
        let ridge =
            RIDGE * groups.iter().map(|group| group.weight * group.observations.len() as f64).sum::<f64>();
        let rows: Vec<Observation> = groups.into_iter().flat_map(centred_and_weighted).collect();

        let factor = cholesky(products(&rows, |_| 1.0, ridge))?;
        let with_results = |term: usize| rows.iter().map(|row| row.terms[term] * row.result).sum();
        let coefficients = solve(&factor, (0..size).map(with_results).collect());

        let variance = rows.iter().map(|row| row.result * row.result).sum::<f64>() / count as f64;
        let squared_residual = |row: &Observation| {
            let residual = row.result - dot(&row.terms, &coefficients);
            (residual * residual * count as f64 / freedom).max(variance * MIN_RESIDUAL * MIN_RESIDUAL)
        };
        let scatter = products(&rows, squared_residual, ridge * variance);
        Some(Self { coefficients, factor, scatter, freedom })
    }

    /// The sum of the coefficients, each times its entry of `contrast`, in standard errors. 0 for a contrast of zeros.
    pub fn standard_score(&self, contrast: &[f64]) -> f64 {
        let variance = self.covariance(contrast, contrast);
        if variance > 0.0 { dot(contrast, &self.coefficients) / variance.sqrt() } else { 0.0 }
    }

    /// The chance that luck alone takes these two coefficients this far from 0, by the F-test.
    pub fn chance_of_luck(&self, terms: [usize; 2]) -> f64 {
        let unit = |term| -> Vec<f64> {
            (0..self.coefficients.len()).map(|other| f64::from(other == term)).collect()
        };
        let ([a, b], [x, y]) = (terms.map(unit), terms.map(|term| self.coefficients[term]));
        let [xx, xy, yy] = [self.covariance(&a, &a), self.covariance(&a, &b), self.covariance(&b, &b)];
        let distance = (x * x * yy - 2.0 * x * y * xy + y * y * xx) / (xx * yy - xy * xy);
        libm::pow(1.0 + distance.max(0.0) / self.freedom, -self.freedom / 2.0)
    }

    fn covariance(&self, a: &[f64], b: &[f64]) -> f64 {
        let [a, b] = [a, b].map(|contrast| solve(&self.factor, contrast.into()));
        let of_row = |(i, row): (usize, &Vec<f64>)| a[i] * dot(row, &b) + b[i] * dot(&row[..i], &a);
        self.scatter.iter().enumerate().map(of_row).sum()
    }
}

/// Each observation less the group's mean, and scaled so that its square has the group's weight.
fn centred_and_weighted(Group { weight, mut observations }: Group) -> Vec<Observation> {
    let count = observations.len() as f64;
    let mut centre = |entry: &dyn Fn(&mut Observation) -> &mut f64| {
        let mean = observations.iter_mut().map(|row| *entry(row)).sum::<f64>() / count;
        observations.iter_mut().map(entry).for_each(|value| *value = (*value - mean) * weight.sqrt());
        observations[0].terms.len()
    };
    for term in 0..centre(&|row| &mut row.result) {
        centre(&|row| &mut row.terms[term]);
    }
    observations
}

/// The lower half of the sum of each row's products of terms, with something added to the diagonal.
fn products(rows: &[Observation], weight: impl Fn(&Observation) -> f64, diagonal: f64) -> Matrix {
    let start = |i: usize| (0..=i).map(|j| if i == j { diagonal } else { 0.0 }).collect();
    let mut sums: Matrix = (0..rows[0].terms.len()).map(start).collect();
    for row in rows {
        let weight = weight(row);
        for (sums, first) in sums.iter_mut().zip(&row.terms) {
            sums.iter_mut().zip(&row.terms).for_each(|(sum, second)| *sum += weight * first * second);
        }
    }
    sums
}

/// Of as many entries as both have.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Takes the lower half of a matrix. `None` unless that is positive definite.
fn cholesky(mut matrix: Matrix) -> Option<Matrix> {
    for i in 0..matrix.len() {
        for j in 0..=i {
            let rest = matrix[i][j] - dot(&matrix[i][..j], &matrix[j][..j]);
            matrix[i][j] = if i == j { (rest > 0.0).then(|| rest.sqrt())? } else { rest / matrix[j][j] };
        }
    }
    Some(matrix)
}

/// The vector that the factored matrix takes to this one.
fn solve(factor: &Matrix, mut vector: Vec<f64>) -> Vec<f64> {
    for (i, row) in factor.iter().enumerate() {
        vector[i] = (vector[i] - dot(&row[..i], &vector)) / row[i];
    }
    for (i, row) in factor.iter().enumerate().rev() {
        vector[i] /= row[i];
        let solved = vector[i];
        vector.iter_mut().zip(&row[..i]).for_each(|(entry, factor)| *entry -= factor * solved);
    }
    vector
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// Fits a slope and a curvature to each of 400 samples, whose groups lie far apart.
    fn fits(result: fn(f64, f64) -> f64) -> Vec<Regression> {
        let mut generator = ChaCha8Rng::seed_from_u64(1);
        let mut group = |level: u32| {
            let observe = |_| {
                let [x, luck] = [(); 2].map(|()| generator.random_range(-1.0..1.0));
                Observation { terms: vec![x, x * x], result: 1e3 * f64::from(level) + result(x, luck) }
            };
            Group { weight: f64::from(level), observations: (0..10).map(observe).collect() }
        };
        (0..400).filter_map(|_| Regression::fit((1..=20).map(&mut group).collect())).collect()
    }

    #[test]
    fn exact_results_give_their_coefficients() {
        let coefficients = &fits(|x, _| 3.0 * x - 2.0 * x * x)[0].coefficients;
        assert!(
            (coefficients[0] - 3.0).abs() < 1e-4 && (coefficients[1] + 2.0).abs() < 1e-4,
            "{coefficients:?}"
        );
    }

    #[test]
    fn luck_of_any_shape_passes_for_an_effect_only_as_often_as_stated() {
        assert!(fits(|_, _| 0.1).is_empty());
        let found = |result| fits(result).iter().filter(|fit| fit.chance_of_luck([0, 1]) < 0.05).count();
        assert!((8..=35).contains(&found(|_, luck| luck)));
        assert!(found(|_, luck| f64::from(luck > 0.95)) <= 35 && found(|x, luck| x * x * luck) <= 35);
        assert!(found(|x, luck| luck - x * x) >= 390);
    }
}
