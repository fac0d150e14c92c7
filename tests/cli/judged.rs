//! Random steps on random models and documents, judged by real reclass and real Jinja.

use crate::support::{BINARY, Run, project, python, setting};

#[test]
#[ignore = "needs ../shared and Python with reclass and Jinja"]
fn what_random_steps_write_is_right() {
    let mut command = python();
    command.arg("-B").arg(project("tests/judge/run.py")).arg(BINARY);
    command.arg("--first").arg(setting("RECLINT_SEED", 0).to_string());
    command.arg("--count").arg(setting("RECLINT_MODELS", 200).to_string());
    let run = Run::of(&mut command).exits(0);
    println!("{}", run.out);
}
