//! Evidence folders and the report page.

use crate::support::Folder;

fn with_evidence() -> Folder {
    let folder = Folder::new();
    folder.ok("x87diff fuzz trig --cases 20000 --seed 5 && mv \"$(x87diff evidence trig findings)\" packed");
    folder
}

#[test]
fn evidence_records_its_run_and_checks_out() {
    let folder = with_evidence();
    let results = folder.ok("cat packed/results.json").json();
    assert_eq!(results["totals"]["cases"], 20000);
    assert_eq!(results["receipts"][0]["provenance"]["seed"], 5);
    assert_eq!(results["witnesses"].as_object().unwrap().len(), folder.witnesses("findings").len());
    assert!(results["not_covered"].to_string().contains("the ftol target"));
    folder.ok("cd packed && eval \"$(tail -n 1 README.md)\"").says(&["reproduces", "0 failed"]);
}

#[test]
fn a_changed_or_missing_witness_fails_the_check() {
    let folder = with_evidence();
    let (path, _) = &folder.witnesses("packed")[0];
    folder
        .sh(&format!("echo >> {path:?}; x87diff replay packed"))
        .exits(1)
        .says(&["does not have the hash"]);
    folder.sh(&format!("rm {path:?}; x87diff replay packed")).exits(1).says(&["is missing"]);
}

#[test]
fn evidence_never_replaces_an_earlier_folder() {
    let folder = with_evidence();
    let [first, second] = [(); 2].map(|()| folder.ok("x87diff evidence again findings").out);
    assert_ne!(first, second);
    folder.refuses("x87diff evidence ../up findings", &["a topic is made of"]);
}

#[test]
fn the_page_marks_differences_and_keeps_text_as_text() {
    let folder = Folder::new();
    folder.ok("{ echo '# <script>alert(1)</script>'; x87diff list fsin; } > '<img>.toml'
               x87diff run '<img>.toml' x=1e18 && x87diff compare e13 --cases 2000 && x87diff report findings");
    let page = folder.read("findings/report.html");
    for part in [
        "&lt;script&gt;alert(1)",
        "&lt;img&gt;.toml",
        "<mark>fsin",
        "trig-through-double",
        "<svg",
        "<rect",
    ] {
        assert!(page.contains(part), "{part}");
    }
    for part in ["<script", "<img", "<link", "src="] {
        assert!(!page.contains(part), "{part}");
    }
}
