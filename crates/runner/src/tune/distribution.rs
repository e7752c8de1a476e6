//! The normal distribution that CMA-ES draws its candidates from, and how it learns from each round.
//!
//! The rates are the defaults of Hansen's tutorial (arXiv:1604.00772). The covariance is factored by Cholesky's
//! method, which needs no eigenvectors and does as well (Krause, Arbonès and Igel 2016).

type Matrix = Vec<Vec<f64>>;

pub struct Distribution {
    pub centre: Vec<f64>,
    step_size: f64,
    covariance: Matrix,
    /// Lower triangular. Times its transpose, it is the covariance.
    factor: Matrix,
    /// Where the centre has moved lately.
    path: Vec<f64>,
    /// The same before the covariance shaped it. If it is long, the steps are too short.
    noise_path: Vec<f64>,
    /// Of the better half of a round, the best first. They add up to 1.
    weights: Vec<f64>,
}

impl Distribution {
    pub fn new(centre: &[f64], step_size: f64, population: usize) -> Self {
        let size = centre.len();
        let identity: Matrix = (0..size).map(|i| (0..size).map(|j| f64::from(i == j)).collect()).collect();
        let weight = |rank: usize| libm::log((population + 1) as f64 / (2 * rank) as f64);
        let total: f64 = (1..=population / 2).map(weight).sum();
        Self {
            centre: centre.into(),
            step_size,
            covariance: identity.clone(),
            factor: identity,
            path: vec![0.0; size],
            noise_path: vec![0.0; size],
            weights: (1..=population / 2).map(|rank| weight(rank) / total).collect(),
        }
    }

    /// The candidate for some standard normal numbers.
    pub fn candidate(&self, noise: &[f64]) -> Vec<f64> {
        self.centre
            .iter()
            .zip(self.step(noise))
            .map(|(centre, step)| centre + self.step_size * step)
            .collect()
    }

    fn step(&self, noise: &[f64]) -> Vec<f64> {
        self.factor.iter().map(|row| dot(row, noise)).collect()
    }

    /// Takes the noise of a round's candidates, the best first.
    pub fn learn_from<'a>(&mut self, ranked: impl Iterator<Item = &'a [f64]>) {
        let size = self.centre.len();
        let n = size as f64;
        // As many candidates with equal weights would average out as much noise.
        let effective = 1.0 / dot(&self.weights, &self.weights);

        // 1. Move the centre to the weighted mean of the better half.
        let better: Vec<&[f64]> = ranked.take(self.weights.len()).collect();
        let steps: Matrix = better.iter().map(|noise| self.step(noise)).collect();
        let weighted = |term: &dyn Fn(usize) -> f64| -> f64 {
            self.weights.iter().enumerate().map(|(rank, weight)| weight * term(rank)).sum()
        };
        let mean_noise: Vec<f64> = (0..size).map(|i| weighted(&|rank| better[rank][i])).collect();
        let mean_step = self.step(&mean_noise);
        self.centre = self.candidate(&mean_noise);

        // 2. Add that move to both paths.
        let path_rate = (4.0 + effective / n) / (n + 4.0 + 2.0 * effective / n);
        let noise_rate = (effective + 2.0) / (n + effective + 5.0);
        for (path, rate, latest) in
            [(&mut self.path, path_rate, &mean_step), (&mut self.noise_path, noise_rate, &mean_noise)]
        {
            let gain = (rate * (2.0 - rate) * effective).sqrt();
            path.iter_mut().zip(latest).for_each(|(sum, latest)| *sum = (1.0 - rate) * *sum + gain * latest);
        }

        // 3. Stretch the covariance along the path, and along the good steps.
        let by_path = 2.0 / ((n + 1.3) * (n + 1.3) + effective);
        let by_steps = (2.0 * (effective - 2.0 + 1.0 / effective) / ((n + 2.0) * (n + 2.0) + effective))
            .min(1.0 - by_path);
        for (i, row) in self.covariance.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                *entry = (1.0 - by_path - by_steps) * *entry
                    + by_path * self.path[i] * self.path[j]
                    + by_steps * weighted(&|rank| steps[rank][i] * steps[rank][j]);
            }
        }
        // Once the search has narrowed to nothing in some direction, rounding can leave no factor.
        if let Some(factor) = cholesky(&self.covariance) {
            self.factor = factor;
        }

        // 4. Lengthen the steps if the path is longer than chance would make it, and else shorten them.
        let by_chance = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let damping = 1.0 + noise_rate + 2.0 * (((effective - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0);
        let length = dot(&self.noise_path, &self.noise_path).sqrt();
        self.step_size *= libm::exp(noise_rate / damping * (length / by_chance - 1.0));
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `None` unless the matrix is positive definite.
fn cholesky(matrix: &Matrix) -> Option<Matrix> {
    let mut factor = vec![vec![0.0; matrix.len()]; matrix.len()];
    for i in 0..matrix.len() {
        for j in 0..=i {
            let rest = matrix[i][j] - dot(&factor[i][..j], &factor[j][..j]);
            factor[i][j] = if i == j { (rest > 0.0).then(|| rest.sqrt())? } else { rest / factor[j][j] };
        }
    }
    Some(factor)
}
