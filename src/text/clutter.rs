//! Names of files and folders that tools leave, and that are part of no program or problem.

/// An editor's or a system's own.
pub fn is_leftover(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~') || name == "__MACOSX"
}

/// A folder of dependencies or of build output.
pub fn is_tool_output(name: &str) -> bool {
    let name = name.to_lowercase();
    ["target", "node_modules", "__pycache__", "cmakefiles", "venv"].contains(&&*name)
        || name.starts_with("cmake-build-")
        || name.ends_with(".dsym")
}
