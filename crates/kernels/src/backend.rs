use std::fmt;

use arena2048_core::text::quoted;
use arena2048_core::{Result, refuse};

use crate::kernel::Kernel;
use crate::vector::Vector;

/// An instruction set that this CPU has. Every back end gives the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Ssse3,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl Backend {
    /// The portable kernels.
    pub const SCALAR: Backend = Backend(Instructions::Scalar);

    /// Every back end that this CPU has, the fastest last.
    pub fn available() -> Vec<Backend> {
        let candidates = [
            (Instructions::Scalar, true),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Ssse3, crate::ssse3::is_supported()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx2, crate::avx2::is_supported()),
            #[cfg(target_arch = "x86_64")]
            (Instructions::Avx512, crate::avx512::is_supported()),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            (Instructions::Neon, crate::neon::is_supported()),
            #[cfg(target_feature = "simd128")]
            (Instructions::Simd128, true),
        ];
        candidates
            .into_iter()
            .filter(|&(_, is_supported)| is_supported)
            .map(|(instructions, _)| Backend(instructions))
            .collect()
    }

    /// The fastest back end that this CPU has.
    pub fn fastest() -> Backend {
        Self::available().pop().unwrap_or(Self::SCALAR)
    }

    /// The back end that `ARENA2048_BACKEND` asks for, or else the fastest.
    pub fn from_environment() -> Result<Backend> {
        let name = std::env::var_os("ARENA2048_BACKEND").unwrap_or_default();
        Self::by_name(&Self::available(), &name.to_string_lossy())
            .map_err(|error| error.at("ARENA2048_BACKEND"))
    }

    /// The available back end with this name. `auto` and an empty name mean the fastest.
    fn by_name(available: &[Backend], name: &str) -> Result<Backend> {
        let name = name.trim().to_lowercase();
        let wanted = |backend: &&Backend| matches!(&*name, "" | "auto") || backend.to_string() == name;
        if let Some(&backend) = available.iter().rfind(wanted) {
            return Ok(backend);
        }
        let names = available.iter().map(Backend::to_string).collect::<Vec<_>>().join(", ");
        match &*name {
            "ssse3" | "avx2" | "avx512" | "neon" => {
                refuse!("this CPU lacks {name}; use one of auto, {names}")
            }
            _ => refuse!("there is no back end {}; use one of auto, {names}", quoted(&name)),
        }
    }

    /// Runs plain code with this back end's instructions, such as the one that counts a word's bits. That
    /// holds only for what is inlined, so the closure and all that it calls are `#[inline(always)]`.
    #[inline]
    pub fn compile<T>(self, work: impl FnOnce() -> T) -> T {
        struct Plain<F>(F);

        impl<T, F: FnOnce() -> T> Kernel for Plain<F> {
            type Output = T;

            #[inline(always)]
            fn run<V: Vector>(self) -> T {
                self.0()
            }
        }

        self.run(Plain(work))
    }

    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Instructions::Scalar => kernel.run_scalar(),
            // SAFETY: only `available` makes this value, after detecting the features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Ssse3 => unsafe { crate::ssse3::run(kernel) },
            // SAFETY: only `available` makes this value, after detecting the features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { crate::avx2::run(kernel) },
            // SAFETY: only `available` makes this value, after detecting the features.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { crate::avx512::run(kernel) },
            // SAFETY: only `available` makes this value, after detecting the features.
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            Instructions::Neon => unsafe { crate::neon::run(kernel) },
            #[cfg(target_feature = "simd128")]
            Instructions::Simd128 => crate::simd128::run(kernel),
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{:?}", self.0).to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_back_end_that_the_cpu_lacks_is_refused() {
        let by_name = |name| Backend::by_name(&[Backend::SCALAR], name).map_err(|error| error.to_string());
        assert_eq!(by_name("auto"), Ok(Backend::SCALAR));
        for name in ["ssse3", "avx2", "avx512", "neon"] {
            assert_eq!(by_name(name), Err(format!("this CPU lacks {name}; use one of auto, scalar")));
        }
    }

    /// The other tests compare whichever back ends there are, so they would not miss one.
    #[test]
    #[cfg(any(all(target_arch = "aarch64", target_endian = "little"), target_family = "wasm"))]
    fn arm_and_webassembly_have_their_vectors() {
        let expected = if cfg!(target_family = "wasm") { "simd128" } else { "neon" };
        assert_eq!(Backend::fastest().to_string(), expected);
    }
}
