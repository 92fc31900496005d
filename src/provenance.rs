//! What a result was computed on.

use std::process::Command;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::engine::Kind;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cpu {
    pub vendor: String,
    pub model: String,
}

impl Cpu {
    pub fn here() -> &'static Self {
        static HERE: LazyLock<Cpu> = LazyLock::new(Cpu::identify);
        &HERE
    }

    #[cfg(target_arch = "x86_64")]
    fn identify() -> Self {
        let cpuid = raw_cpuid::CpuId::new();
        let vendor = cpuid.get_vendor_info().map_or("unknown".into(), |info| info.as_str().into());
        let brand = cpuid
            .get_processor_brand_string()
            .map_or("x86-64".into(), |brand| brand.as_str().to_owned());
        let ids = cpuid
            .get_feature_info()
            .map(|info| format!(" (family {}, model {})", info.family_id(), info.model_id()));
        Self { vendor, model: brand + &ids.unwrap_or_default() }
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn identify() -> Self {
        Self { vendor: "unknown".into(), model: std::env::consts::ARCH.into() }
    }

    pub fn is_intel(&self) -> bool {
        self.vendor == "GenuineIntel"
    }
}

/// Whether the host engine is here, and is the silicon that the model must equal.
pub fn host_is_judge() -> bool {
    Kind::HAS_HOST && Cpu::here().is_intel()
}

/// The bindings do not tell the patch number. `Cargo.toml` pins this one.
const UNICORN_VERSION: &str = "2.1.5";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    pub cpu: Cpu,
    pub x87diff: String,
    pub unicorn: String,
    /// Unicorn's transcendentals are this library's.
    pub c_library: String,
    pub seed: Option<u64>,
}

impl Provenance {
    pub fn here(seed: Option<u64>) -> Self {
        static C_LIBRARY: LazyLock<String> = LazyLock::new(|| {
            let answer = Command::new("getconf")
                .arg("GNU_LIBC_VERSION")
                .output()
                .ok()
                .filter(|answer| answer.status.success());
            answer.map_or(format!("that of {}", std::env::consts::OS), |answer| {
                String::from_utf8_lossy(&answer.stdout).trim().into()
            })
        });
        Self {
            cpu: Cpu::here().clone(),
            x87diff: env!("CARGO_PKG_VERSION").into(),
            unicorn: UNICORN_VERSION.into(),
            c_library: C_LIBRARY.clone(),
            seed,
        }
    }
}
