<ForceField>
  <AtomTypes>
    <Type name="Cu" class="Cu" element="Cu" mass="63.546"/>
  </AtomTypes>
  <Residues>
    <Residue name="Cu"><Atom name="Cu" type="Cu"/></Residue>
  </Residues>
  <EAMForce zhou2004="Cu">
    <Atom type="Cu" element="Cu"/>
  </EAMForce>
  <!-- With epsilon = 0, the water's force leaves the metal to EAM. -->
  <NonbondedForce coulomb14scale="0.833333" lj14scale="0.5">
    <Atom type="Cu" charge="0" sigma="1" epsilon="0"/>
  </NonbondedForce>
  <!-- An illustrative attraction between copper and oxygen. The metal has no image charges. -->
  <ChargedPairForce>
    <LennardJones type1="Cu" class2="OW" epsilon="3.54" sigma="0.274" shift="true"/>
  </ChargedPairForce>
</ForceField>
