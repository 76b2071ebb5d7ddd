//! Lets `mayolab kat check --command target/release/adapter --set SET` check a port in Rust.
//!
//! Fill in the three functions. One that you leave as it is answers "unsupported", and `?`
//! answers "error". Print your own messages to standard error.
use std::io::{BufRead, Write};

/// `Ok(None)` means "unsupported".
type Answer<T> = Result<Option<T>, Box<dyn std::error::Error>>;

// --- Your code starts here.

/// Returns the public key and the secret key.
fn keygen(_seed: &[u8]) -> Answer<(Vec<u8>, Vec<u8>)> {
    Ok(None)
}

/// Returns the detached signature. The randomness is R for MAYO, and the salt for UOV.
fn sign(_secret_key: &[u8], _message: &[u8], _randomness: &[u8]) -> Answer<Vec<u8>> {
    Ok(None)
}

/// Pass the signature on as it is, whatever its length.
fn verify(_public_key: &[u8], _message: &[u8], _signature: &[u8]) -> Answer<bool> {
    Ok(None)
}

// --- Your code ends here.

fn decode(word: &str) -> Vec<u8> {
    let digit = |c: u8| (c & 15) + if c > b'9' { 9 } else { 0 };
    let pairs = word.as_bytes().chunks_exact(2);
    pairs.map(|p| digit(p[0]) << 4 | digit(p[1])).collect()
}

fn encode(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "-".into();
    }
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn answer(line: &str) -> Answer<String> {
    let mut words = line.split_ascii_whitespace();
    let request = words.next();
    let fields: Vec<_> = words.map(decode).collect();
    Ok(match (request, &fields[..]) {
        (Some("keygen"), [seed]) => keygen(seed)?.map(|(pk, sk)| encode(&pk) + " " + &encode(&sk)),
        (Some("sign"), [sk, message, r]) => sign(sk, message, r)?.map(|sig| encode(&sig)),
        (Some("verify"), [pk, message, sig]) => {
            verify(pk, message, sig)?.map(|valid| u8::from(valid).to_string())
        }
        _ => None,
    })
}

fn main() -> std::io::Result<()> {
    let mut out = std::io::stdout();
    for line in std::io::stdin().lock().lines() {
        match answer(&line?) {
            Ok(reply) => writeln!(out, "{}", reply.as_deref().unwrap_or("unsupported"))?,
            Err(error) => writeln!(out, "error {}", error.to_string().replace('\n', " "))?,
        }
        out.flush()?;
    }
    Ok(())
}
