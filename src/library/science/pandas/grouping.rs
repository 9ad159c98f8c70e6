use super::prelude::*;
pub(crate) struct GroupBy { pub frame: Frame, pub whole: Frame, pub groups: Groups, pub labels: Index, pub as_index: bool }
impl GroupBy { pub fn new(_: &mut Vm, _: Frame, _: Positions, _: Index) -> Result<Self> { todo!() } }
impl Object for GroupBy { fn class() -> &'static NativeType { &types::OBJECT } }
