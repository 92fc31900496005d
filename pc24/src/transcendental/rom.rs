//! Intel's constants, from Ken Shirriff's reading of the Pentium ROM ("Pi in the Pentium", 2025).

use crate::exact::Exact;

const fn plus(significand: u128, scale: i32) -> Exact {
    Exact::new(false, significand, scale)
}

const fn minus(significand: u128, scale: i32) -> Exact {
    Exact::new(true, significand, scale)
}

pub const PI: Exact = plus(0x6487ed5110b4611a6, -65);
pub const LN2: Exact = plus(0x58b90bfbe8e7bcd5e, -67);
pub const LOG2E: Exact = plus(0x5c551d94ae0bf85de, -66);

/// Sine below 1/4. Lowest order first.
pub const SIN_LONG: [Exact; 6] = [
    minus(0x55555555555555555, -69),
    plus(0x44444444444443e35, -73),
    minus(0x6806806806773c774, -79),
    plus(0x5c778e94f50956d70, -85),
    minus(0x6b991122efa0532f0, -92),
    plus(0x58303f02614d5e4d8, -99),
];

/// Cosine below 1/4. Lowest order first.
pub const COS_LONG: [Exact; 6] = [
    minus(0x7fffffffffffffffe, -68),
    plus(0x55555555555554277, -71),
    minus(0x5b05b05b05a18a1ba, -76),
    plus(0x680680675b559f2cf, -82),
    minus(0x49f93af61f5349300, -88),
    plus(0x47a4f2483514c1af8, -95),
];

/// Sine of the distance from a table centre. Lowest order first.
pub const SIN_SHORT: [Exact; 4] = [
    minus(0x55555555555555445, -69),
    plus(0x44444444443a3fdb6, -73),
    minus(0x68068060b2044e9ae, -79),
    plus(0x5c75716e60f321240, -85),
];

/// Cosine of the distance from a table centre. Lowest order first.
pub const COS_SHORT: [Exact; 4] = [
    minus(0x7fffffffffffffa28, -68),
    plus(0x555555555539cfae6, -71),
    minus(0x5b05b050f31b2e713, -76),
    plus(0x6803988d56e3bff10, -82),
];

/// Arctangent up to 3/64. Lowest order first.
pub const ATAN_LONG: [Exact; 6] = [
    minus(0x55555555555555543, -68),
    plus(0x66666666666616b73, -69),
    minus(0x4924924920fca4493, -69),
    plus(0x71c71c4be6f662c91, -70),
    minus(0x5d16e0bde0b12eee8, -70),
    plus(0x4e403be3e3c725aa0, -70),
];

/// Arctangent of the distance from a table centre. Lowest order first.
pub const ATAN_SHORT: [Exact; 4] = [
    minus(0x555555555555535f0, -68),
    plus(0x6666666664208b016, -69),
    minus(0x492491e0653ac37b8, -69),
    plus(0x71b83f4133889b2f0, -70),
];

/// Exponential below 1/4. Lowest order first.
pub const EXP_LONG: [Exact; 11] = [
    plus(0x40000000000000000, -67),
    plus(0x5555555555555558e, -69),
    plus(0x5555555555555558b, -71),
    plus(0x444444444443db621, -73),
    plus(0x5b05b05b05afd42f4, -76),
    plus(0x68068068163b44194, -79),
    plus(0x6806806815d1b6d8a, -82),
    plus(0x5c778d8e0384c73ab, -85),
    plus(0x49f93e0ef41d6086b, -88),
    plus(0x6ba8b65b40f9c0ce8, -92),
    plus(0x47c5b695d0d1289a8, -95),
];

/// Exponential of the distance from a table centre. Lowest order first.
pub const EXP_SHORT: [Exact; 6] = [
    plus(0x40000000000000000, -67),
    plus(0x5555555555555584f, -69),
    plus(0x555555555397fffd4, -71),
    plus(0x444444444250ced0c, -73),
    plus(0x5b05c3dd3901cea50, -76),
    plus(0x6806988938f4f2318, -79),
];

/// Logarithm near 1. Lowest order first.
pub const LOG_LONG: [Exact; 6] = [
    plus(0x51ff4ffeb20ed1749, -71),
    plus(0x5e8cd07eb1827434a, -75),
    plus(0x40e54061b26dd6dc2, -78),
    plus(0x61008a69627c92fb9, -82),
    plus(0x4c41e6ced287a2468, -85),
    plus(0x7dadd4ea3c3fee620, -89),
];

/// Logarithm of the distance from a table centre. Lowest order first.
pub const LOG_SHORT: [Exact; 3] = [
    plus(0x7b1c2770e81287c11, -70),
    plus(0x49ddb14064a5d30bd, -72),
    plus(0x698879b87934f12e0, -75),
];

/// sin(b/64) for b = 18, 22, 26, 30, 36, 44, 52.
pub static SIN_AT: [Exact; 7] = [
    plus(0x470df5931ae1d9460, -68),
    plus(0x5646f27e8bd65cbe4, -68),
    plus(0x6529afa7d51b12963, -68),
    plus(0x73a74b8f52947b682, -68),
    plus(0x44434312da70edd92, -67),
    plus(0x513ace073ce1aac13, -67),
    plus(0x5cedda037a95df6ee, -67),
];

/// cos(b/64) for b = 18, 22, 26, 30, 36, 44, 52.
pub static COS_AT: [Exact; 7] = [
    plus(0x7af8853ddbbe9efd0, -67),
    plus(0x7882fd26b35b03d34, -67),
    plus(0x7594fc1cf900fe89e, -67),
    plus(0x72316fe3386a10d5a, -67),
    plus(0x6c4741058a93188ef, -67),
    plus(0x62ec4169772401864, -67),
    plus(0x5806149bd58f7d46d, -67),
];

/// atan(n/32) for n = 2 to 32.
pub static ATAN_AT: [Exact; 31] = [
    plus(0x7fd56edcb3f7a71b6, -71),
    plus(0x5fb860980bc43a305, -70),
    plus(0x7f56ea6ab0bdb7196, -70),
    plus(0x4f5bbba31989b161a, -69),
    plus(0x5ee5ed2f396c089a4, -69),
    plus(0x6e435d4a498288118, -69),
    plus(0x7d6dd7e4b203758ab, -69),
    plus(0x462fd68c2fc5e0986, -68),
    plus(0x4d89dcdc1faf2f34e, -68),
    plus(0x54c2b6654735276d5, -68),
    plus(0x5bd86507937bc239c, -68),
    plus(0x62c934e5286c95b6d, -68),
    plus(0x6993bb0f308ff2db2, -68),
    plus(0x7036d3253b27be33e, -68),
    plus(0x76b19c1586ed3da2b, -68),
    plus(0x7d03742d50505f2e3, -68),
    plus(0x4195fa536cc33f152, -67),
    plus(0x4495766fef4aa3da8, -67),
    plus(0x47802eaf7bfacfcdb, -67),
    plus(0x4a563964c238c37b1, -67),
    plus(0x4d17c07338deed102, -67),
    plus(0x4fc4fee27a5bd0f68, -67),
    plus(0x525e3e8c9a7b84921, -67),
    plus(0x54e3d5ee24187ae45, -67),
    plus(0x5756261c5a6c60401, -67),
    plus(0x59b598e48f821b48b, -67),
    plus(0x5c029f15e118cf39e, -67),
    plus(0x5e3daef574c579407, -67),
    plus(0x606742dc562933204, -67),
    plus(0x627fd7fd5fc7deaa4, -67),
    plus(0x6487ed5110b4611a6, -67),
];

/// 2^(n/128) − 1 for n = 33, 35, … 63, then 66, 70, … 126.
pub static EXP_ABOVE: [Exact; 32] = [
    plus(0x642e1f899b0626a74, -69),
    plus(0x6ad8abf253fe1928c, -69),
    plus(0x7195cda0bb0cb0b54, -69),
    plus(0x7865b862751c90800, -69),
    plus(0x7f48a09590037417f, -69),
    plus(0x431f5d950a896dc70, -68),
    plus(0x46a41ed1d00577251, -68),
    plus(0x4a32af0d7d3de672e, -68),
    plus(0x4dcb299fddd0d63b3, -68),
    plus(0x516daa2cf6641c113, -68),
    plus(0x551a4ca5d920ec52f, -68),
    plus(0x58d12d497c7fd252c, -68),
    plus(0x5c9268a5946b701c5, -68),
    plus(0x605e1b976dc08b077, -68),
    plus(0x6434634ccc31fc770, -68),
    plus(0x68155d44ca973081c, -68),
    plus(0x6dfb23c651a2ef221, -68),
    plus(0x75feb564267c8bf6f, -68),
    plus(0x7e2f336cf4e62105d, -68),
    plus(0x4346ccda249764072, -67),
    plus(0x478d74c8abb9b15cc, -67),
    plus(0x4bec14fef2727c5cf, -67),
    plus(0x506333daef2b2594d, -67),
    plus(0x54f35aabcfedfa1f6, -67),
    plus(0x599d15c278afd7b60, -67),
    plus(0x5e60f4825e0e9123e, -67),
    plus(0x633f8972be8a5a511, -67),
    plus(0x68396a503c4bdc688, -67),
    plus(0x6d4f301ed9942b846, -67),
    plus(0x7281773c59ffb139f, -67),
    plus(0x77d0df730ad13bb90, -67),
    plus(0x7d3e0c0cf486c1748, -67),
];

/// 2^(−n/128) − 1 for the same n.
pub static EXP_BELOW: [Exact; 32] = [
    minus(0x53c94402c0c863f24, -69),
    minus(0x58661eccf4ca790d2, -69),
    minus(0x5cf6413b5d2cca73f, -69),
    minus(0x6179ce61cdcdce7db, -69),
    minus(0x65f0e8f35f84645cf, -69),
    minus(0x6a5bb3437adf1164b, -69),
    minus(0x6eba4f46e003a775a, -69),
    minus(0x730cde94abb7410d5, -69),
    minus(0x775382675996699ad, -69),
    minus(0x7b8e5b9dc385331ad, -69),
    minus(0x7fbd8abc1e5ee49f2, -69),
    minus(0x41f097f679f66c1db, -68),
    minus(0x43fcb5810d1604f33, -68),
    minus(0x46032dbad3f462152, -68),
    minus(0x48041035735be183c, -68),
    minus(0x49ff6c57a12a08945, -68),
    minus(0x4cee3bed56eedb76c, -68),
    minus(0x50c4875296f5bc8b2, -68),
    minus(0x5485c64a56c12cc8a, -68),
    minus(0x58326c4b169aca966, -68),
    minus(0x5bcaea51f6197f61f, -68),
    minus(0x5f4faef0468eb03de, -68),
    minus(0x62c12658d30048af2, -68),
    minus(0x661fba6cdf48059b2, -68),
    minus(0x696bd2c8dfe7a5ffb, -68),
    minus(0x6ca5d4d0ec1916d43, -68),
    minus(0x6fce23bceb994e239, -68),
    minus(0x72e520a481a4561a5, -68),
    minus(0x75eb2a8ab6910265f, -68),
    minus(0x78e09e696172efefc, -68),
    minus(0x7bc5d73c5321bfb9e, -68),
    minus(0x7e9b2e0c43fcf88c8, -68),
];

/// log2((65 + 2i)/64) to 40 bits.
pub static LOG_HIGH: [Exact; 32] = [
    plus(0x5b9e5a170b8000000, -72),
    plus(0x43ace27e8a8000000, -70),
    plus(0x6f210902b68000000, -70),
    plus(0x4caba789e28000000, -69),
    plus(0x6130af40bc0000000, -69),
    plus(0x7527b930c98000000, -69),
    plus(0x444c1f6b4c0000000, -68),
    plus(0x4dc4933a930000000, -68),
    plus(0x570068e7ef8000000, -68),
    plus(0x6002958c588000000, -68),
    plus(0x68cdd829fd8000000, -68),
    plus(0x7164beb4a58000000, -68),
    plus(0x79c9aa879d8000000, -68),
    plus(0x40ff6a2e5e8000000, -67),
    plus(0x450327ea878000000, -67),
    plus(0x48f107509c8000000, -67),
    plus(0x4cc9f1aad28000000, -67),
    plus(0x508ec1fa618000000, -67),
    plus(0x5440461c228000000, -67),
    plus(0x57df3fd0780000000, -67),
    plus(0x5b6c65a9d88000000, -67),
    plus(0x5ee863e4d40000000, -67),
    plus(0x6253dd2c1b8000000, -67),
    plus(0x65af6b4ab30000000, -67),
    plus(0x68fb9fce388000000, -67),
    plus(0x6c39049af30000000, -67),
    plus(0x6f681c731a0000000, -67),
    plus(0x72896372a50000000, -67),
    plus(0x759d4f80cb8000000, -67),
    plus(0x78a450b8380000000, -67),
    plus(0x7b9ed1c6ce8000000, -67),
    plus(0x7e8d3845df0000000, -67),
];

/// What [`LOG_HIGH`] leaves over.
pub static LOG_LOW: [Exact; 32] = [
    minus(0x6eb3ac8ec0ef73f7b, -113),
    minus(0x654c308b454666de9, -116),
    plus(0x5dd31d962d3728cbd, -111),
    plus(0x70d0fa8f9603ad3a6, -110),
    plus(0x765fba4491dcec753, -112),
    minus(0x690370b4a9afdc5fb, -111),
    plus(0x5bae584b82d3cad27, -109),
    plus(0x6f66cc899b64b03f7, -109),
    minus(0x4bc302ffa76fafcba, -109),
    minus(0x7579aa293ec16410a, -111),
    plus(0x509d7c40d7979ec5b, -114),
    minus(0x4a981811ab5110ccf, -110),
    minus(0x596f9d730f685c776, -109),
    minus(0x680cc6bcb9bfa9853, -109),
    plus(0x5439e15a52a31604a, -109),
    plus(0x7c8080ecc61a98814, -109),
    minus(0x6b26f28dbf40b7bc0, -110),
    plus(0x554b383b0e8a55627, -108),
    plus(0x47c6ef4a49bc59135, -108),
    plus(0x4d75c658d602e66b0, -108),
    minus(0x6b626820f81ca95da, -109),
    plus(0x5c813d56efe4338fe, -110),
    plus(0x7c5a0375163ec8d56, -108),
    minus(0x5050809db75675c90, -108),
    minus(0x7e12f8672e55de96c, -109),
    plus(0x435ebd376a70d849b, -108),
    minus(0x6492ba487dfb264b3, -111),
    minus(0x674e5008e379faa7c, -108),
    plus(0x5077f1f5f0cc82aab, -108),
    plus(0x5007eeaa99f8ef14d, -111),
    plus(0x4a83eb6e0f93f7a44, -108),
    plus(0x466c525173dae9cf5, -110),
];
