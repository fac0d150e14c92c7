//! Sizes past which input is refused. `docs/safety.md` states them for users.

pub const FILE_BYTES: u64 = 16 << 20;
/// The texts of all files in one model, which are in memory together.
pub const MODEL_BYTES: u64 = 1 << 30;
/// The journal of one write, which has the old and the new text of each file.
pub const JOURNAL_BYTES: u64 = 1 << 30;
/// Files and folders in one model, which links can multiply.
pub const MODEL_ENTRIES: usize = 500_000;
/// Levels of maps and lists in one file, and of `${…}` inside `${…}`.
pub const NESTING: usize = 200;
/// Values that aliases may add to one file.
pub const ALIAS_VALUES: u64 = 500_000;
/// Values in one file.
pub const FILE_VALUES: u64 = 2_000_000;
pub const INCLUDE_DEPTH: usize = 500;
/// References that wait for each other. reclass itself gives up a little later.
pub const REFERENCE_DEPTH: usize = 400;
/// Levels in a resolved view, where references can stack up the nesting of several files.
pub const VIEW_DEPTH: u32 = 400;
pub const VIEW_VALUES: u64 = 3_000_000;
pub const VIEW_TEXT_BYTES: u64 = 32 << 20;
/// Values that the actions and substitutions of one Airship site may copy or look into.
pub const SITE_VALUES: usize = 2_000_000;
/// The position in a list up to which Deckhand may fill it, to make the path of a substitution.
pub const MADE_ITEMS: usize = 10_000;
/// A value in a report of what nodes get differently.
pub const SHOWN_BYTES: usize = 256 << 10;
/// References that `explain` follows, one from another.
pub const EXPLAINED_DEPTH: usize = 30;
/// References, and layers of their targets, that one explanation shows.
pub const EXPLAINED_ENTRIES: usize = 2_000;
/// Times that a regular expression may go back, for one name.
pub const BACKTRACKING: usize = 1_000_000;
/// Nodes that one `repeat` in `reclass:storage` may describe.
pub const REPEAT_COUNT: i64 = 5_000;
/// Hosts that all masters of a model may describe together.
pub const DESCRIBED_HOSTS: usize = 50_000;
/// `if` and `for` branches in one template.
pub const TEMPLATE_BRANCHES: usize = 500;
/// Names, values and operators in one expression of the code that reads a model.
pub const EXPRESSION_TOKENS: usize = 2_000;
/// Blocks, expressions, macros and includes inside each other, while such code is followed.
pub const CODE_DEPTH: usize = 600;
/// Steps in following such code: so many to start with, and so many more for each byte of it.
pub const CODE_STEPS: u64 = 5_000_000;
pub const CODE_STEPS_PER_BYTE: u64 = 20;
/// Keys, items and includes in the edit that a rule is learnt from.
pub const LEARNT_DETAILS: usize = 1_000;
/// Files that such an edit deletes, and files that it makes.
pub const LEARNT_FILES: usize = 200;
/// Every recursion is bounded by a limit above; this stack holds the deepest of them.
pub const STACK_BYTES: usize = 32 << 20;

/// A Salt master may describe further masters, so many levels deep.
pub const MASTER_LEVELS: usize = 3;
/// Choices of facts that are tried in the global repo of Commodore.
pub const FACT_CHOICES: usize = 2_000;
