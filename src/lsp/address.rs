//! Documents' addresses. Editors escape paths each in their own way, often against the standard,
//! so an address is never parsed: it is set aside as text, and sent back as it came.

use lsp_types::Uri;
use serde_json::Value;

const STAND_IN: &str = "untitled:document";

/// What stands for the document's address in the protocol's types.
pub(super) fn stand_in() -> Uri {
    STAND_IN.parse().expect("it is valid")
}

/// Takes the address out of a message's parameters.
pub(super) fn take(params: &mut Value) -> String {
    // The editor's copies of diagnostics hold addresses too, and are not needed.
    if let Some(copies) = params.pointer_mut("/context/diagnostics") {
        *copies = Value::Array(Vec::new());
    }
    let address = params.pointer_mut("/textDocument/uri");
    let address = address.map(|address| std::mem::replace(address, STAND_IN.into()));
    address.as_ref().and_then(Value::as_str).unwrap_or_default().to_owned()
}

/// Puts the address back into an answer.
pub(super) fn restore(answer: &mut Value, address: &str) {
    match answer {
        Value::Array(items) => items.iter_mut().for_each(|item| restore(item, address)),
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| restore(field, address));
            if let Some(uri) = fields.get_mut("uri") {
                *uri = address.into();
            }
            if let Some(edits) = fields.remove(STAND_IN) {
                fields.insert(address.into(), edits);
            }
        }
        _ => {}
    }
}
