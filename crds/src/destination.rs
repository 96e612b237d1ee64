//! Which addresses Usher may dial for a tenant.
