//! Calls the C library from Rust, with no standard library and no allocation.
#![no_std]

const MK_OK: core::ffi::c_int = 0;

extern "C" {
    fn mk_verify(
        public_key: &[u8; 32],
        message: *const u8,
        length: usize,
        signature: &[u8; 48],
    ) -> core::ffi::c_int;
}

#[derive(Debug, PartialEq)]
pub struct Refused;

pub fn verify(public_key: &[u8; 32], message: &[u8], signature: &[u8; 48]) -> Result<(), Refused> {
    // SAFETY: mk_verify only reads these buffers, and any bytes are safe to pass.
    match unsafe { mk_verify(public_key, message.as_ptr(), message.len(), signature) } {
        MK_OK => Ok(()),
        _ => Err(Refused),
    }
}

#[test]
fn only_the_signed_message_is_accepted() {
    // `pymukummer pubkey --format raw` and `pymukummer sign --format raw` write such bytes.
    let public_key = *b"\
        \xb4\xee\x5f\x94\x10\xfa\x13\xc3\x48\x84\xb7\xd3\xaa\xed\x68\xed\
        \x1c\xe1\xdf\xeb\x75\x86\x37\x1f\x22\x3a\x3d\xaa\x3b\xb8\x6e\xc4";
    let signature = *b"\
        \x36\xe2\x42\x3e\x7f\x2d\x36\xc4\xab\x09\xf8\xfa\x06\x32\x6f\xc1\
        \x22\x90\xf7\xc2\x2c\x21\xb5\xf8\xd8\x09\x00\x78\xeb\x46\x6c\x01\
        \x36\xce\xdc\x93\x7e\x0f\x7d\x1e\x4a\xab\xd1\xeb\xda\xa3\x44\xd7";
    assert_eq!(verify(&public_key, b"open", &signature), Ok(()));
    assert_eq!(verify(&public_key, b"shut", &signature), Err(Refused));
}
