//! All that `ctx` can add to one agent for the user: its hook, its skills, the MCP server and the
//! compaction. Nothing here touches a project.

use ctx_transcript::spec::{SPECS, Spec};

use crate::compactor::Compactor;
use crate::host::{Agent, Host};
use crate::mcp::Server;
use crate::site::Site;
use crate::{Assets, Level, Plan, Result};

/// What an agent is to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Nothing,
    /// The hook, the skills and the server.
    Usual,
    /// Those, and the compaction where the agent allows it.
    WithCompaction,
}

/// The agents whose settings we can add something to.
pub fn agents() -> impl Iterator<Item = &'static Spec> {
    SPECS.iter().copied().filter(|spec| {
        spec.wiring.is_some() || spec.registry.is_some() || Compactor::of(spec.agent.id).is_some()
    })
}

/// Whether the user has the agent of `spec`, going by their own folders.
pub fn is_found(spec: &'static Spec, site: &Site) -> bool {
    match (Agent::of(spec), Compactor::of(spec.agent.id)) {
        (Some(agent), _) => agent.has_user_folder(site),
        (None, Some(compactor)) => compactor.is_present(site),
        (None, None) => crate::mcp::is_present(spec, site),
    }
}

/// Plans to give the agent of `spec` what is `wanted`, and to take away what is not.
pub fn plan(spec: &'static Spec, wanted: Wanted, site: &Site, assets: &Assets) -> Result<Plan> {
    let is_wanted = wanted != Wanted::Nothing;
    let mut plan = match Agent::of(spec).map(Host::Agent) {
        Some(host) if is_wanted => host.install(Level::User, site, assets)?,
        Some(host) => host.uninstall(Level::User, site, assets)?,
        None => Plan::default(),
    };
    if let Some(registry) = &spec.registry {
        Server::new(registry, Level::User, site)?.plan(is_wanted, &mut plan)?;
    }
    if let Some(compactor) = Compactor::of(spec.agent.id) {
        compactor.plan(wanted == Wanted::WithCompaction, site, assets, &mut plan)?;
    }
    Ok(plan)
}
