# The machinery of `batch` and `report`.
shotseg_sources(batch_sources batch)
target_sources(shotseg_tools PRIVATE ${batch_sources})
