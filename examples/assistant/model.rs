//! A client for the chat completions of an OpenAI-compatible endpoint.

use std::time::Duration;

use puffadder::Tool;
use serde_json::{Value, json};

use crate::Result;

pub struct Model {
    agent: ureq::Agent,
    url: String,
    name: String,
    key: Option<String>,
}

impl Model {
    pub fn new(base_url: &str, name: &str, key: Option<String>) -> Self {
        // It fails only if a provider is installed already.
        #[allow(deprecated, reason = "the provider that rustls prefers takes minutes to build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        // The data goes to the endpoint that was named, and through no proxy or redirect.
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(300)));
        let url = format!("{}/chat/completions", base_url.trim_end_matches('/'));
        Self { agent: config.build().into(), url, name: name.into(), key }
    }

    /// The model's next message.
    pub fn complete(&self, messages: &[Value], tool: &Tool) -> Result<Value> {
        let body = json!({"model": self.name, "messages": messages, "tools": [{"type": "function", "function": tool}]});
        let mut request = self.agent.post(&self.url).content_type("application/json");
        if let Some(key) = &self.key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = request.send(body.to_string()).map_err(|error| format!("{}: {error}", self.url))?;
        let text = response.body_mut().read_to_string()?;
        let message =
            serde_json::from_str::<Value>(&text).ok().and_then(|reply| reply.pointer("/choices/0/message").cloned());
        let message = message.filter(|_| response.status().is_success());
        Ok(message
            .ok_or_else(|| format!("{} answered {} with no message: {text:.500}", self.url, response.status()))?)
    }
}
