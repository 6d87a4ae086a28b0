// Just enough JSON for a request, so that the bot builds with rustc alone. With Cargo, serde_json works too.

/// The text from where a value starts. It is empty for a field that isn't there.
#[derive(Clone, Copy)]
pub struct Json<'a>(pub &'a str);

impl<'a> Json<'a> {
    /// A field of an object.
    pub fn get(self, name: &str) -> Json<'a> {
        let mut parts = self.items();
        while let (Some(key), Some(value)) = (parts.next(), parts.next()) {
            if key.text() == name {
                return value;
            }
        }
        Json("")
    }

    /// The items of a list; or of an object, each key and then its value.
    pub fn items(self) -> impl Iterator<Item = Json<'a>> {
        let first = self.0.strip_prefix(['[', '{']).and_then(next_value);
        let mut last: Option<Json> = None;
        std::iter::from_fn(move || {
            last = Some(last.map_or(first, |item| next_value(&item.0[item.length()..]))?);
            last
        })
    }

    /// A string, without its quotes. It is empty for null.
    pub fn text(self) -> &'a str {
        self.0.strip_prefix('"').map_or("", |rest| &rest[..self.length() - 2])
    }

    pub fn number(self) -> Option<i64> {
        self.0[..self.length()].parse().ok()
    }

    fn length(self) -> usize {
        let (mut depth, mut quoted, mut escaped) = (0, false, false);
        for (place, byte) in self.0.bytes().enumerate() {
            match byte {
                _ if escaped => escaped = false,
                b'\\' => escaped = true,
                b'"' => quoted = !quoted,
                _ if quoted => {}
                b',' | b':' | b' ' | b']' | b'}' if depth == 0 => return place,
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth -= 1,
                _ => {}
            }
        }
        self.0.len()
    }
}

fn next_value(rest: &str) -> Option<Json<'_>> {
    let rest = rest.trim_start_matches([',', ':', ' ']);
    (!rest.is_empty() && !rest.starts_with([']', '}'])).then(|| Json(rest))
}
