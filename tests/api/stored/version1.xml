<?xml version="1.0" ?>
<System openmmVersion="8.6.1" type="System" version="1">
	<PeriodicBoxVectors>
		<A x="2" y="0" z="0"/>
		<B x="0" y="2" z="0"/>
		<C x="0" y="0" z="2"/>
	</PeriodicBoxVectors>
	<Particles>
		<Particle mass="30"/>
		<Particle mass="30"/>
		<Particle mass="30"/>
		<Particle mass="30"/>
	</Particles>
	<Constraints/>
	<Forces>
		<Force forceGroup="0" name="my eam" periodicX="1" periodicY="0" periodicZ="1" type="EAMForce" version="1">
			<Potential comment="Random, 100%25 %22made up%22 %26 na%C3%AFve" cutoff="5.5" format="eam" mixingCount="0" rCount="6" rSpacing="1.1" rhoCount="5" rhoMax="2" rhoMin="-0" rhoSpacing="0.5">
				<Elements count="2">
					<Element atomicNumber="1" mass="0.5606394622302311" name="A%3C1%3E"/>
					<Element atomicNumber="2" mass="0.9554173266933418" name="B%C3%A9"/>
				</Elements>
				<Embedding count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886"/>
					<Table values="0.7557044741306151 0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333"/>
				</Embedding>
				<Density count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
				</Density>
				<RPhi count="3">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
					<Table values="0.4893677117243085 0.7023675687170682 0.480506205943115 0.6698659593467048 0.970692357244309 0.7147583400786628"/>
				</RPhi>
			</Potential>
			<Particles count="4" types="2*1 -1 0"/>
		</Force>
		<Force forceGroup="1" name="my eam/alloy" periodicX="1" periodicY="0" periodicZ="1" type="EAMForce" version="1">
			<Potential comment="Random, 100%25 %22made up%22 %26 na%C3%AFve" cutoff="5.5" format="eam/alloy" mixingCount="0" rCount="6" rSpacing="1.1" rhoCount="5" rhoMax="2" rhoMin="-0" rhoSpacing="0.5">
				<Elements count="2">
					<Element atomicNumber="1" mass="0.5606394622302311" name="A%3C1%3E"/>
					<Element atomicNumber="2" mass="0.9554173266933418" name="B%C3%A9"/>
				</Elements>
				<Embedding count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886"/>
					<Table values="0.7557044741306151 0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333"/>
				</Embedding>
				<Density count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
				</Density>
				<RPhi count="3">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
					<Table values="0.4893677117243085 0.7023675687170682 0.480506205943115 0.6698659593467048 0.970692357244309 0.7147583400786628"/>
				</RPhi>
			</Potential>
			<Particles count="4" types="2*1 -1 0"/>
		</Force>
		<Force forceGroup="2" name="my eam/fs" periodicX="1" periodicY="0" periodicZ="1" type="EAMForce" version="1">
			<Potential comment="Random, 100%25 %22made up%22 %26 na%C3%AFve" cutoff="5.5" format="eam/fs" mixingCount="0" rCount="6" rSpacing="1.1" rhoCount="5" rhoMax="2" rhoMin="-0" rhoSpacing="0.5">
				<Elements count="2">
					<Element atomicNumber="1" mass="0.5606394622302311" name="A%3C1%3E"/>
					<Element atomicNumber="2" mass="0.9554173266933418" name="B%C3%A9"/>
				</Elements>
				<Embedding count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886"/>
					<Table values="0.7557044741306151 0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333"/>
				</Embedding>
				<Density count="4">
					<Table values="0.17708425042926193 0.3131294559364898 0.8211470186857572 0.623945832457931 0.18471577801635927 0.48981424621282643"/>
					<Table values="0.5311461683267507 0.24376502317337073 0.761119436268293 0.20230481792926308 0.45210537144609586 0.5650661643592273"/>
					<Table values="0.48756521837276 0.6281187142943266 0.7640540085629441 0.9606405293524887 0.35578104737391236 0.6836924863718425"/>
					<Table values="0.7265943970031399 0.3634486741112384 0.10134107515795256 0.9761142472897715 0.3685611007151881 0.3825874018309031"/>
				</Density>
				<RPhi count="3">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
					<Table values="0.4893677117243085 0.7023675687170682 0.480506205943115 0.6698659593467048 0.970692357244309 0.7147583400786628"/>
				</RPhi>
			</Potential>
			<Particles count="4" types="2*1 -1 0"/>
		</Force>
		<Force forceGroup="3" name="my eam/he" periodicX="1" periodicY="0" periodicZ="1" type="EAMForce" version="1">
			<Potential comment="Random, 100%25 %22made up%22 %26 na%C3%AFve" cutoff="5.5" format="eam/he" mixingCount="0" rCount="6" rSpacing="1.1" rhoCount="5" rhoMax="1.5" rhoMin="-0.5" rhoSpacing="0.5">
				<Elements count="2">
					<Element atomicNumber="1" mass="0.5606394622302311" name="A%3C1%3E"/>
					<Element atomicNumber="2" mass="0.9554173266933418" name="B%C3%A9"/>
				</Elements>
				<Embedding count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886"/>
					<Table values="0.7557044741306151 0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333"/>
				</Embedding>
				<Density count="4">
					<Table values="0.17708425042926193 0.3131294559364898 0.8211470186857572 0.623945832457931 0.18471577801635927 0.48981424621282643"/>
					<Table values="0.5311461683267507 0.24376502317337073 0.761119436268293 0.20230481792926308 0.45210537144609586 0.5650661643592273"/>
					<Table values="0.48756521837276 0.6281187142943266 0.7640540085629441 0.9606405293524887 0.35578104737391236 0.6836924863718425"/>
					<Table values="0.7265943970031399 0.3634486741112384 0.10134107515795256 0.9761142472897715 0.3685611007151881 0.3825874018309031"/>
				</Density>
				<RPhi count="3">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
					<Table values="0.4893677117243085 0.7023675687170682 0.480506205943115 0.6698659593467048 0.970692357244309 0.7147583400786628"/>
				</RPhi>
			</Potential>
			<Particles count="4" types="2*1 -1 0"/>
		</Force>
		<Force forceGroup="4" name="my adp" periodicX="1" periodicY="0" periodicZ="1" type="EAMForce" version="1">
			<Potential comment="Random, 100%25 %22made up%22 %26 na%C3%AFve" cutoff="5.5" format="adp" mixingCount="0" rCount="6" rSpacing="1.1" rhoCount="5" rhoMax="2" rhoMin="-0" rhoSpacing="0.5">
				<Elements count="2">
					<Element atomicNumber="1" mass="0.5606394622302311" name="A%3C1%3E"/>
					<Element atomicNumber="2" mass="0.9554173266933418" name="B%C3%A9"/>
				</Elements>
				<Embedding count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886"/>
					<Table values="0.7557044741306151 0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333"/>
				</Embedding>
				<Density count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
				</Density>
				<RPhi count="3">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
					<Table values="0.4893677117243085 0.7023675687170682 0.480506205943115 0.6698659593467048 0.970692357244309 0.7147583400786628"/>
				</RPhi>
				<Dipole count="3">
					<Table values="0.11181697360812826 0.12288067635757034 0.27760105551161746 0.0609081159738624 0.21336349112302955 0.25190149137687173"/>
					<Table values="0.08970365534331437 0.0498773215332538 0.11582414370514477 0.2305632377960111 0.20201303216746172 0.07835201232493418"/>
					<Table values="0.1631225705747695 0.23412252290568938 0.16016873531437167 0.22328865311556825 0.32356411908143634 0.23825278002622094"/>
				</Dipole>
				<Quadrupole count="3">
					<Table values="0.047921560117769255 0.05266314701038729 0.11897188093355034 0.026103478274512457 0.09144149619558409 0.10795778201865931"/>
					<Table values="0.038444423718563304 0.021375994942823055 0.049638918730776325 0.09881281619829048 0.08657701378605502 0.033579433853543214"/>
					<Table values="0.06990967310347264 0.10033822410243831 0.06864374370615929 0.09569513704952926 0.138670336749187 0.10210833429695183"/>
				</Quadrupole>
			</Potential>
			<Particles count="4" types="2*1 -1 0"/>
		</Force>
		<Force forceGroup="5" name="my eam/cd" periodicX="1" periodicY="0" periodicZ="1" type="EAMForce" version="1">
			<Potential comment="Random, 100%25 %22made up%22 %26 na%C3%AFve" cutoff="5.5" format="eam/cd" mixingCount="3" rCount="6" rSpacing="1.1" rhoCount="5" rhoMax="2" rhoMin="-0" rhoSpacing="0.5">
				<Elements count="2">
					<Element atomicNumber="1" mass="0.5606394622302311" name="A%3C1%3E"/>
					<Element atomicNumber="2" mass="0.9554173266933418" name="B%C3%A9"/>
				</Elements>
				<Embedding count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886"/>
					<Table values="0.7557044741306151 0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333"/>
				</Embedding>
				<Density count="2">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
				</Density>
				<RPhi count="3">
					<Table values="0.33545092082438477 0.36864202907271104 0.8328031665348523 0.1827243479215872 0.6400904733690886 0.7557044741306151"/>
					<Table values="0.2691109660299431 0.14963196459976139 0.3474724311154343 0.6916897133880333 0.6060390965023852 0.2350560369748025"/>
					<Table values="0.4893677117243085 0.7023675687170682 0.480506205943115 0.6698659593467048 0.970692357244309 0.7147583400786628"/>
				</RPhi>
				<Mixing count="1">
					<Table values="0.5606394622302311 0.9554173266933418 0.22974365144767037"/>
				</Mixing>
			</Potential>
			<Particles count="4" types="2*1 -1 0"/>
		</Force>
		<Force cutoff="0.9" damping="2.5" dielectric="1.5" ewaldTolerance="1e-05" forceGroup="31" method="DSF" mixing="Geometric" name="%22salt%22 %26 %3Cmore%3E" periodicX="1" periodicY="1" periodicZ="1" tailCorrection="1" type="ChargedPairForce" version="1">
			<Types count="3">
				<Type name="H5%271"/>
				<Type name="Na"/>
				<Type name="Cl"/>
			</Types>
			<Terms count="8">
				<Term count="2" cutoff="none" form="LennardJones" parameters="0.3 0.2" shift="1" switch="none" type1="H5%271" type2="H5%271"/>
				<Term count="2" cutoff="none" form="LennardJones" parameters="0.5 0.25" shift="1" switch="none" type1="Na" type2="Na"/>
				<Term count="3" cutoff="0.8" form="Buckingham" parameters="1e+05 0.03 0.001" shift="0" switch="none" type1="Na" type2="Cl"/>
				<Term count="5" cutoff="none" form="BornMayerHuggins" parameters="20 0.03 0.27 0.001 -1e-05" shift="0" switch="none" type1="Na" type2="Cl"/>
				<Term count="3" cutoff="none" form="Morse" parameters="10 20 0.25" shift="0" switch="0.7" type1="Na" type2="Cl"/>
				<Term count="2" cutoff="0.4" form="ZBL" parameters="11 17" shift="0" switch="0" type1="Na" type2="Cl"/>
				<Term count="7" cutoff="none" form="Tabulated" parameters="0.1 0.9 5 3 2 1 0" shift="0" switch="none" type1="Cl" type2="Na"/>
				<Term cutoff="none" expression="A*exp(-r/b); b=0.1" form="Expression" shift="0" switch="none" type1="Na" type2="Na">
					<Constants count="1">
						<Constant name="A" value="40"/>
					</Constants>
				</Term>
			</Terms>
			<Particles charges="2*0.3333333333333333 7 -0.30000000000000004" count="4" types="2*1 -1 2"/>
			<Exceptions coulombScales="0.5" count="1" pairScales="0.3333333333333333" particle1="3" particle2="0"/>
		</Force>
	</Forces>
</System>
