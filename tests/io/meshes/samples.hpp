#pragma once

// One small mesh in every format: two tetrahedra, of volumes 1 and 2, in the groups "clay" and "rock", and
// both in "all".

#include <array>
#include <cstdint>
#include <string>

namespace kaname::meshes {

inline const std::string gmsh_names = R"($PhysicalNames
4
2 1 "top"
3 1 "clay"
3 2 "rock"
3 3 "all"
$EndPhysicalNames
)";

inline const std::string gmsh2_text = "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + gmsh_names + R"($Nodes
5
10 0 0 0
20 1 0 0
30 0 2 0
40 0 0 3
50 0 0 -6
$EndNodes
$Elements
5
1 2 2 1 1 10 20 30
7 4 2 1 1 10 20 30 40
8 4 2 3 1 10 20 30 40
9 4 2 2 2 20 10 30 50
10 4 2 3 2 20 10 30 50
$EndElements
)";

inline const std::string gmsh4_text = "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n" + gmsh_names + R"($Entities
0 0 1 2
1 0 0 0 1 2 0 1 1 0
1 0 0 0 1 2 3 2 1 3 1 1
2 0 0 -6 1 2 0 2 -2 3 1 -1
$EndEntities
$Comments
$Nodes is only a word here
$EndComments
$Nodes
2 5 10 50
2 1 1 3
10
20
30
0 0 0 0 0
1 0 0 1 0
0 2 0 0 1
3 1 0 2
50
40
0 0 -6
0 0 3
$EndNodes
$Elements
3 3 1 9
2 1 2 1
1 10 20 30
3 1 4 1
7 10 20 30 40
3 2 4 1
9 20 10 30 50
$EndElements
)";

template <class Stored, class... Values>
std::string bytes_of(Values... values) {
  const std::array stored{static_cast<Stored>(values)...};
  return {reinterpret_cast<const char*>(stored.data()), sizeof stored};
}
inline std::string ints(auto... values) { return bytes_of<std::int32_t>(values...); }
inline std::string sizes(auto... values) { return bytes_of<std::int64_t>(values...); }
inline std::string reals(auto... values) { return bytes_of<double>(values...); }

// clang-format off
inline const std::string gmsh2_binary =
    "$MeshFormat\n2.2 1 8\n" + ints(1) + "\n$EndMeshFormat\n" + gmsh_names +
    "$Nodes\n5\n" + ints(10) + reals(0, 0, 0) + ints(20) + reals(1, 0, 0) + ints(30) + reals(0, 2, 0) +
    ints(40) + reals(0, 0, 3) + ints(50) + reals(0, 0, -6) + "\n$EndNodes\n" +
    "$Elements\n5\n" + ints(2, 1, 2) + ints(1, 1, 1, 10, 20, 30) +
    ints(4, 4, 2) + ints(7, 1, 1, 10, 20, 30, 40) + ints(8, 3, 1, 10, 20, 30, 40) +
    ints(9, 2, 2, 20, 10, 30, 50) + ints(10, 3, 2, 20, 10, 30, 50) + "\n$EndElements\n";

inline const std::string gmsh4_binary =
    "$MeshFormat\n4.1 1 8\n" + ints(1) + "\n$EndMeshFormat\n" + gmsh_names +
    "$Entities\n" + sizes(0, 0, 0, 2) +
    ints(1) + reals(0, 0, 0, 1, 2, 3) + sizes(2) + ints(1, 3) + sizes(0) +
    ints(2) + reals(0, 0, -6, 1, 2, 0) + sizes(2) + ints(2, 3) + sizes(0) + "\n$EndEntities\n" +
    "$Nodes\n" + sizes(1, 5, 10, 50) + ints(3, 1, 0) + sizes(5, 10, 20, 30, 40, 50) +
    reals(0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, -6) + "\n$EndNodes\n" +
    "$Elements\n" + sizes(2, 2, 7, 9) + ints(3, 1, 4) + sizes(1, 7, 10, 20, 30, 40) +
    ints(3, 2, 4) + sizes(1, 9, 20, 10, 30, 50) + "\n$EndElements\n";
// clang-format on

inline const std::string abaqus_text = R"(** A comment, *NODE
*Heading
 Two elements, 1 m
*Part, name="Two, small"
*Node
10, 0., , 0.
20, +1.
30, 0, 2.0D0, 0,
40, 0, 0, 3
** More follow.
50, 0, 0, -.6e1
*ELEMENT, TYPE=C3D4H,
 ELSET=clay
7, 10, 20,
   30, 40
*element, type = c3d4,
9, 20, 10, 30, 50
*Elset, elset=rock, generate
1, 9, 4
*End Part
*Assembly, name=Assembly
*Instance, name=A, part="Two, small"
*End Instance
*Elset, elset=all
a.CLAY,
*Elset, elset=ALL, instance=A
9
*End Assembly
*Step
*Node Output
U
*End Step
)";

inline const std::string frontistr_text = R"(!HEADER
 Two elements
# A comment
!NODE, SYSTEM=R
10, 0, , 0
20, 1, 0, 0
!! Another
30, 0, 2, 0
40, 0, 0, 3
50, 0, 0, -6
!ELEMENT, TYPE=341, EGRP=clay
7, 10, 20,
30, 40
!element, type=341, matitem=2
9, 20, 10, 30, 50, 4000.0, 0.3
!EGROUP, EGRP=rock
9,
!EGROUP, EGRP=all, GENERATE
1, 4000000000
!END
!NODE
10, 5, 5, 5
)";

}  // namespace kaname::meshes
