//! A Tag policy in Rust, with the standard library and no crates. It also has two modes for its agent to choose from.

use std::cell::RefCell;
use std::collections::VecDeque;

const WIDTH: usize = 25;
const CELLS: usize = WIDTH * 15;
const FAR: i32 = 1000;

const MODES: &[u8] = include_bytes!("modes.json");

#[used]
#[unsafe(link_section = "seatline.modes")]
static MODES_SECTION: [u8; MODES.len()] = *MODES.first_chunk().unwrap();

#[link(wasm_import_module = "env")]
unsafe extern "C" {
    // Under its own name, the linker would take it for the logarithm.
    #[link_name = "log"]
    safe fn host_log(text: *const u8, length: usize);
}

#[derive(Default)]
struct Policy {
    walls: Vec<bool>,
    was_it: bool,
    hiding: bool,
    /// The host reads a reply after think has returned, so it is kept until the next one.
    reply: String,
}

thread_local!(static POLICY: RefCell<Policy> = RefCell::default());

#[unsafe(no_mangle)]
extern "C" fn alloc(length: usize) -> *mut u8 {
    Box::into_raw(vec![0u8; length].into_boxed_slice()).cast()
}

/// Takes back what alloc gave out, so that dropping the text frees it.
unsafe fn take(input: *mut u8, length: usize) -> String {
    unsafe { String::from_raw_parts(input, length, length) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn init(input: *mut u8, length: usize) {
    let match_data = unsafe { take(input, length) };
    let walls = match_data.matches(['#', '.']).map(|c| c == "#").collect();
    POLICY.with_borrow_mut(|policy| policy.walls = walls);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn direct(input: *mut u8, length: usize) {
    let directive = unsafe { take(input, length) };
    POLICY.with_borrow_mut(|policy| policy.hiding = directive.contains(r#""mode":"hide""#));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn think(input: *mut u8, length: usize) -> u64 {
    let obs = unsafe { take(input, length) };
    POLICY.with_borrow_mut(|policy| {
        policy.reply = policy.think(&obs);
        (policy.reply.as_ptr() as u64) << 32 | policy.reply.len() as u64
    })
}

impl Policy {
    fn think(&mut self, obs: &str) -> String {
        let (you, rival) = (after(obs, "you"), after(obs, "rival"));
        let it = flag(you, "it");
        if it != self.was_it {
            let line = if it { "chasing" } else { "running" };
            host_log(line.as_ptr(), line.len());
        }
        self.was_it = it;

        let mine = self.steps_from(cell(you));
        let target = if it { None } else { self.run(obs, &mine, &self.steps_from(cell(rival))) };
        let order = match target {
            Some(at) => format!(r#"{{"kind":"move","x":{},"y":{}}}"#, at % WIDTH, at / WIDTH),
            None => r#"{"kind":"chase"}"#.to_string(),
        };
        let close = flag(rival, "visible") && number(rival, "frozen") == 0 && mine[cell(rival)] <= 4;
        let ready = flag(obs, "mayDash") && number(you, "dashIn") == 0 && number(you, "frozen") == 0;
        let dash = if close && ready { r#",{"kind":"dash"}"# } else { "" };
        format!("[{order}{dash}]")
    }

    /// The cell of the best-paying gem that we reach before IT, or else of the least dangerous.
    fn run(&self, obs: &str, mine: &[i32], theirs: &[i32]) -> Option<usize> {
        if self.hiding {
            return (0..CELLS).filter(|&at| mine[at] < theirs[at]).max_by_key(|&at| theirs[at]);
        }
        let gems = after(obs, "gems").split(']').next()?.split('{').skip(1);
        let scored = gems.map(|gem| {
            let at = cell(gem);
            let lead = theirs[at] - mine[at];
            let pay = number(gem, "value") as f64 / f64::from(mine[at] + 2);
            (at, if lead > 0 { pay } else { f64::from(lead) })
        });
        scored.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(at, _)| at)
    }

    /// A breadth-first search, which gives the steps from start to every cell.
    fn steps_from(&self, start: usize) -> [i32; CELLS] {
        let mut steps = [FAR; CELLS];
        let mut queue = VecDeque::from([start]);
        steps[start] = 0;
        while let Some(here) = queue.pop_front() {
            let left = (!here.is_multiple_of(WIDTH)).then(|| here - 1);
            let right = (here % WIDTH < WIDTH - 1).then_some(here + 1);
            for next in [left, right, here.checked_sub(WIDTH), Some(here + WIDTH)].into_iter().flatten() {
                if next < CELLS && self.walls.get(next) != Some(&true) && steps[next] == FAR {
                    steps[next] = steps[here] + 1;
                    queue.push_back(next);
                }
            }
        }
        steps
    }
}

/// The input has passed its schema and has no spaces, so finding a key is enough to read it.
fn after<'a>(json: &'a str, key: &str) -> &'a str {
    json.split_once(&["\"", key, "\":"].concat()).map_or("", |(_, rest)| rest)
}

fn number(json: &str, key: &str) -> usize {
    let digits = after(json, key).bytes().take_while(u8::is_ascii_digit);
    digits.fold(0, |n, digit| 10 * n + usize::from(digit - b'0'))
}

fn flag(json: &str, key: &str) -> bool {
    after(json, key).starts_with("true")
}

fn cell(json: &str) -> usize {
    number(json, "y") * WIDTH + number(json, "x")
}
