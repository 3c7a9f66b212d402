#pragma once

#include "roofcast/spec/cluster_facts.hpp"
