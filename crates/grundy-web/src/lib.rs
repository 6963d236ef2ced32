//! The workbench's requests as a WebAssembly module. `web/src/engine.ts` is its other half.

// Exports need their plain names.
#![allow(unsafe_code)]

use std::cell::RefCell;

use grundy::{Budget, Error, workbench};

/// What a request may reserve. The module may grow to twice this.
const MEMORY: usize = 512 << 20;

thread_local! {
    /// A request, or its reply.
    static MESSAGE: RefCell<Vec<u8>> = RefCell::default();
}

/// Makes the message so many bytes long, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn message(length: usize) -> *mut u8 {
    MESSAGE.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

/// Replaces the message, which is the JSON of a route and its request, by the reply. Gives that one's length.
#[unsafe(no_mangle)]
pub extern "C" fn answer() -> usize {
    MESSAGE.with_borrow_mut(|bytes| {
        let reply = match serde_json::from_slice::<(String, _)>(bytes) {
            Ok((route, request)) => workbench::answer(&route, request, &Budget::new(None, Some(MEMORY), Some(1))),
            Err(error) => workbench::failure(&Error::input(error.to_string())),
        };
        *bytes = reply.to_string().into_bytes();
        bytes.len()
    })
}
