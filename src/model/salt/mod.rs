//! What a Salt master adds to reclass.

pub mod storage;
