//! Has the page load new WebAssembly beside the engine's own. `web/src/engine.ts` is its other half.
#![expect(unsafe_code, reason = "this is where compiled code is entered and freed")]

use std::cell::UnsafeCell;

use super::wasm::{STACK_BYTES, module};
use crate::ir::{Function, Reason};

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Puts the export `entry` of a module in the engine's table of functions, and gives its place there, or 0.
    fn install(bytes: *const u8, length: usize) -> usize;
    /// Frees such a place.
    fn uninstall(place: usize);
}

thread_local! {
    /// The stack of compiled code, for what needs an address. No such code runs inside another.
    static STACK: Box<UnsafeCell<[u64; STACK_BYTES / 8]>> = Box::new(UnsafeCell::new([0; _]));
}

/// The address down to which compiled functions may take their stack.
pub fn stack_floor() -> usize {
    STACK.with(|stack| stack.get().expose_provenance())
}

/// A module that the page has loaded, by its place in the table.
pub struct MachineCode(usize);

impl MachineCode {
    /// Compiles `entry` and the functions that it invokes, or says why this browser can't.
    pub fn new(entry: &Function, others: &[Function]) -> Result<Self, String> {
        let bytes = module(entry, others).ok_or("the rules are too intricate for WebAssembly")?;
        // SAFETY: the page only reads the bytes.
        match unsafe { install(bytes.as_ptr(), bytes.len()) } {
            0 => Err("the browser refused the code".into()),
            place => Ok(Self(place)),
        }
    }

    /// Runs the code.
    ///
    /// # Safety
    /// `frame` must hold what the IR reads from it, and every address in the IR must still be valid.
    #[inline]
    pub unsafe fn run(&self, frame: *mut u64) -> Result<(), Reason> {
        // SAFETY: the address of a function is its place in the table, and the entry has this signature.
        let entry = unsafe { std::mem::transmute::<usize, unsafe extern "C" fn(*mut u64, usize) -> u32>(self.0) };
        // SAFETY: passed on to the caller.
        match unsafe { entry(frame, stack_floor() + STACK_BYTES) } {
            0 => Ok(()),
            reason => Err(Reason(reason)),
        }
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        // SAFETY: nothing else holds the place.
        unsafe { uninstall(self.0) };
    }
}
