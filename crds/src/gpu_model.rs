//! AMD's GPUs, by the names that people write and the device ids that nodes report.

pub struct GpuModel {
    pub name: &'static str,
    /// PCI device ids, in lower case and sorted.
    pub device_ids: &'static [&'static str],
    pub memory_gib: i64,
}

const fn model(name: &'static str, device_ids: &'static [&'static str], memory_gib: i64) -> GpuModel {
    GpuModel { name, device_ids, memory_gib }
}

pub static GPU_MODELS: [GpuModel; 20] = [
    model("MI100", &["738c", "738e"], 32),
    model("MI210", &["740f", "7410"], 64),
    model("MI250X", &["7408", "740c"], 128),
    model("MI300A", &["74a0"], 128),
    model("MI300X", &["74a1", "74a9", "74b5", "74bd"], 192),
    model("MI308X", &["74a2", "74a8", "74b6"], 128),
    model("MI325X", &["74a5", "74b9"], 256),
    model("MI350X", &["75a0", "75b0"], 288),
    model("MI355X", &["75a3", "75b3"], 288),
    model("V620", &["73a1", "73ae"], 32),
    model("V710", &["7460", "7461"], 32),
    model("W6800", &["73a3"], 32),
    model("W6800X", &["73ab"], 32),
    model("W6900X", &["73a2"], 32),
    model("W7800", &["7449", "745e"], 32),
    model("W7900", &["7448", "744a"], 48),
    model("RX6800", &["73bf"], 16),
    model("RX6900", &["73af"], 16),
    model("RX7900", &["744c"], 24),
    model("RX9070", &["7550"], 16),
];

impl GpuModel {
    /// The model of this name, in any spelling.
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = normalise(name);
        GPU_MODELS.iter().find(|model| model.name == name)
    }

    pub fn with_device_id(id: &str) -> Option<&'static Self> {
        GPU_MODELS.iter().find(|model| model.device_ids.contains(&id))
    }
}

/// The form in which names are compared: `AMD Instinct mi300x` is `MI300X`.
pub fn normalise(name: &str) -> String {
    let name = name.to_uppercase();
    let mut words = name.split(['-', '_', ' ', '/', ':']).filter(|word| !word.is_empty());
    let is_model_number =
        |word: &&str| word.bytes().all(|c| c.is_ascii_alphanumeric()) && word.bytes().any(|c| c.is_ascii_digit());
    match words.clone().find(is_model_number) {
        Some(word) => word.strip_prefix("INSTINCT").unwrap_or(word),
        None => words.next().unwrap_or_default(),
    }
    .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_cut_down_to_its_model_number() {
        for (name, expected) in [
            ("AMD Instinct mi300x", "MI300X"),
            ("AMD_Instinct_MI300X_OAM", "MI300X"),
            ("InstinctMI210", "MI210"),
            ("AMD-ab12", "AB12"),
            (" radeon pro", "RADEON"),
            ("", ""),
        ] {
            assert_eq!(normalise(name), expected);
        }
    }

    #[test]
    fn each_model_is_found_by_its_name_and_by_each_of_its_sorted_ids() {
        for model in &GPU_MODELS {
            assert_eq!(GpuModel::named(&model.name.to_lowercase()).unwrap().device_ids, model.device_ids);
            assert!(model.device_ids.is_sorted());
            assert!(model.device_ids.iter().all(|id| GpuModel::with_device_id(id).unwrap().name == model.name));
        }
    }
}
