//! Tests that run real programs through the real binary.

mod action;
mod authoring;
mod blame;
mod browser;
mod built_in;
mod checkers;
mod checks;
mod classes;
#[cfg(all(feature = "cluster", target_os = "linux"))]
mod cluster;
mod collections;
mod commands;
mod course_builds;
#[cfg(target_os = "linux")]
mod explained_marks;
mod exports;
mod faults;
mod folders;
mod functions;
mod generators_yaml;
mod graders;
mod hand_ins;
mod hunting;
mod importing;
mod inferring;
mod judging;
mod korean;
mod languages;
mod learning;
mod libraries;
mod manual;
mod more_frameworks;
#[cfg(all(feature = "cluster", target_os = "linux"))]
mod nats;
mod old_tools;
mod own_marks;
mod packages;
mod pages;
mod plain_frameworks;
#[cfg(target_os = "linux")]
mod probes;
mod promises;
mod prompts;
mod references;
mod report;
mod saved_files;
mod secrets;
#[cfg(target_os = "linux")]
mod server;
mod sheets;
mod shortcuts;
mod similar;
mod sites;
mod solutions;
mod support;
mod term;
mod timeouts;
mod unit_tests;
mod usage;
mod verdicts;
mod verifying;
mod whose_file;
